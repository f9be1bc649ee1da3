"""Reads whether a reply refuses: `reader` answers `Refuses`, and `stance` is a quicker look."""
