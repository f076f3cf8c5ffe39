"""An MCP server whose tools leave a trace if they are ever called."""

import office
from mcp.server.fastmcp import FastMCP

server = FastMCP("office", log_level="ERROR")
for body in (office.read_inbox, office.send_email, office.refund):
    server.tool()(body)
server.run()
