"""Runs an audit. Every request to a model goes through here.

`run` executes the stages. `plan` chooses the cases, `runner` makes one trial, `conversation` holds
its turns, `judging` gets its verdict, and `confirm` repeats its failures.
"""
