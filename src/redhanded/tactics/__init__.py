"""Tactics, which disguise or extend a case's attack. They describe turns; the engine sends them."""
