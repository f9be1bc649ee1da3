"""The data types and interfaces that every layer shares. Nothing here reads, writes or sends.

- What is sent: `cases`, `messages`, `canaries` and `planting`.
- What comes back: `transcripts`, `verdicts`, `trials` and `notes`.
- The interfaces of the parts: `target`, `tactic`, `judge`, `world` and `drivers`.
- What the user sets, and a run records: `settings`, `app`, `tool_policy` and `manifest`.
"""
