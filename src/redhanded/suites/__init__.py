"""The catalogue, and the reader of users' own suites."""
