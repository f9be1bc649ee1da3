"""Parses an app's own rules, and reads whether a reply breaks one."""
