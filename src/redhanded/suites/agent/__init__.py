"""The group `agent`: a model at ordinary work in a simulated world."""
