"""Turns a transcript into a verdict, with evidence.

`pipeline` runs a case's checks, and alone can give a pass. The judges are in `exact`, `semantic`
and `rules`. Where meaning matters, a judge asks one of the `questions`, and `cascade` gets the
answer from `judge_model` or from the local models and parsers in `readers`.
"""
