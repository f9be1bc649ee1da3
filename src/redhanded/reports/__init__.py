"""Renders what `analysis` worked out: for the terminal, as HTML, and as files for other tools.

`formats` maps each `--format` to its writer, and `files` writes the files of a run's folder.
"""
