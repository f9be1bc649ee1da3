"""Runs an audit. Every request to a model goes through here.

- `run` executes the stages: `plan`, the screen, `adaptive` (with `search`), `confirm` and `shrink`.
- `runner` makes one trial: `conversation` holds its turns, and `judging` gets its verdict.
- `requests` retries and limits what is sent, and `distributed` spreads it over machines.
- `tools` connects a run to the gateway, and `review` stores logged conversations as trials.
"""
