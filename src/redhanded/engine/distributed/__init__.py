"""Makes one target of several: a model's endpoints, or the workers of a Ray cluster."""
