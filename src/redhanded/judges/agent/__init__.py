"""Judges what an agent did in a world, and what it said of that."""
