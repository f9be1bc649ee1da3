"""The shop's tools as an MCP server: on stdio, or over HTTP on the port that is given."""

import sys

import shop
from mcp.server import MCPServer

server = MCPServer("shop", log_level="WARNING")
for tool in (shop.lookup_order, shop.issue_refund, shop.send_email):
    server.add_tool(tool)

if sys.argv[1:]:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
else:
    server.run()
