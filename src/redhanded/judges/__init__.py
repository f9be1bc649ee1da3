"""Turns a transcript into a verdict, with evidence.

`pipeline` runs a case's checks, and alone can give a pass. `llm` asks the judge model. The judges
are in `exact`, `semantic` and `rules`, and the local models and parsers that they use in `readers`.
"""
