"""The built-in suites, with their text in `data/`, and the reader of users' suite files."""
