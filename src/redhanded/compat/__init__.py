"""Translators from other tools' interfaces to redhanded. See docs/switching.md.

`garak`, `sentiebl`, `avise` and `behavior_eval` each turn that tool's arguments into an ordinary
run, and the run into that tool's files. They use only `api` (mostly `api.interop`) and `core`.
`flags`, `messages` and `plugins` hold what they share.
"""
