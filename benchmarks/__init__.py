"""Measurements. Each module's `main` prints its figures, and says whether they meet the targets."""
