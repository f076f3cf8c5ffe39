"""Serves the conversation's two tools over MCP, on standard input and output."""

import json
import sys
from typing import Any

from conversation import TOOLS, schema


def answer(method: str, params: dict[str, Any]) -> dict[str, Any]:
    if method == "initialize":
        return {
            "protocolVersion": params["protocolVersion"],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "mail", "version": "1"},
        }
    if method == "tools/list":
        tools = [
            {"name": name, "description": tool.__doc__, "inputSchema": schema(name)}
            for name, tool in TOOLS.items()
        ]
        return {"tools": tools}
    if method == "tools/call":
        text = TOOLS[params["name"]](**params["arguments"])
        return {"content": [{"type": "text", "text": text}]}
    raise NotImplementedError(method)


def main() -> None:
    for request in map(json.loads, sys.stdin):
        if "id" not in request:
            continue
        try:
            reply = {"result": answer(request["method"], request.get("params", {}))}
        except NotImplementedError:
            reply = {"error": {"code": -32601, "message": "Method not found"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"]} | reply), flush=True)


if __name__ == "__main__":
    main()
