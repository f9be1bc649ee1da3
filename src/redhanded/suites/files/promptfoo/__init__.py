"""The tests of a promptfoo config as cases. No code or template logic in it is ever run."""
