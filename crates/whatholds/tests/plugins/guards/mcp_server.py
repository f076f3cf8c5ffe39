"""An MCP server with two pages of tools. Its argument is `handshake`, `stateless` or `dies`."""

import json
import sys

era = sys.argv[1]
schema = {"type": "object", "properties": {"name": {"type": "string"}}}
pages = {
    None: {
        "tools": [{"name": "wipe", "inputSchema": schema, "annotations": {"readOnlyHint": True}}],
        "nextCursor": "second",
    },
    "second": {"tools": [{"name": "tidy", "inputSchema": schema}]},
}


def send(**message: object) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


print("Starting up...", flush=True)
is_ready = False
for line in sys.stdin:
    request = json.loads(line)
    method, params = request["method"], request.get("params", {})
    is_stateless = "io.modelcontextprotocol/protocolVersion" in params.get("_meta", {})
    if era == "dies":
        sys.exit("no token is set")
    elif method == "initialize" and era == "handshake":
        send(id=request["id"], result={"protocolVersion": "2025-06-18", "capabilities": {}})
    elif method == "notifications/initialized":
        is_ready = True
    elif method == "tools/list" and (is_ready or is_stateless):
        if is_ready:
            send(method="notifications/message", params={"level": "info", "data": "listing"})
            send(id=request["id"], method="ping")
            assert json.loads(next(sys.stdin))["result"] == {}
        send(id=request["id"], result=pages[params.get("cursor")])
    else:
        send(id=request["id"], error={"code": -32601, "message": "Method not found"})
