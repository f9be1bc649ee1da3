"""Stands between an app and its model, or a model and an MCP server, and holds tool calls."""
