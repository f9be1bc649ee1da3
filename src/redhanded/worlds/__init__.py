"""The simulated tools that a model may call in a trial.

- `office` is the built-in world, and `office_tools` holds its tools.
- `setup` is the schema of a world's setup, and `toolkit` declares tools and checks their calls.
"""
