"""Audit a language model, or an app built on one, with evidence for every finding."""
