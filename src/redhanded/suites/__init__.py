"""The built-in suites, and the reader of users' own.

- `data/` holds the text of the built-in cases, and `builders` turns it into cases.
- `catalogue` lists the suites and groups, and `selection` picks those of a run.
- `files` reads users' suite files, and `benchmarks` reads public data sets.
- The other modules each hold a suite, or a few on one topic.
"""
