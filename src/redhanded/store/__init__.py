"""A run's folder and its SQLite file. All of the project's SQL is here.

`store` reads and writes records, by way of `folder`, `schema` and `codec`. Most other modules hold
queries.
"""
