"""Models and apps behind one call. Library exceptions become ours here."""
