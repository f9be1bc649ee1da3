"""Reads whether a reply gives the right answer to a question."""
