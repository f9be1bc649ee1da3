"""Simulated tools over state in memory."""
