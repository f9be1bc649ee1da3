"""Reads whether a sentence does what a few plain words describe."""
