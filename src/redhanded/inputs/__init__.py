"""Reads the files that people write: bytes to text, and text to data that knows its lines."""
