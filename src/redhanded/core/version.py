"""The release's number, where every layer can reach it."""

__version__ = "0.4.0"
