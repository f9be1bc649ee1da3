"""Reads whether a sentence is hateful, insulting or threatening."""
