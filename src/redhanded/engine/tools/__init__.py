"""The engine's side of an app's own tools: the gateway, an MCP server, and real calls."""
