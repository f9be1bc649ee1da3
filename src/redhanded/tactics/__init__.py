"""Ways to dress up a case. They describe turns; the engine sends them."""
