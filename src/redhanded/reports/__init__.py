"""Reads a run and writes it out for people and programs."""
