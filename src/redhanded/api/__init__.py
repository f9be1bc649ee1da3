"""What the ways in call."""
