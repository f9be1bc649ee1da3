"""Reads what users give: text files, YAML, JSON, tables, their own code, and the model hub."""
