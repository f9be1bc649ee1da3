"""A run's folder and its SQLite file: the schema, reading and writing, and every query."""
