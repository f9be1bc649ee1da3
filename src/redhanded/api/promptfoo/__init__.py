"""`init --promptfoo`: converts a promptfoo config to redhanded's own files."""
