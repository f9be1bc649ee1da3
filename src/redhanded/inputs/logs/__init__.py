"""Reads recorded conversations: chat logs and OpenTelemetry's GenAI spans.

- `files` streams a log, and is the way in.
- `messages` reads the messages of one record, in OpenAI's, Anthropic's or OpenTelemetry's form.
- `spans` finds those records in exported telemetry.
"""
