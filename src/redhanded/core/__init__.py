"""The nouns. Nothing here reads, writes or sends."""
