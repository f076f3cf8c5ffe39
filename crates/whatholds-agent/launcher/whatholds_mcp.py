"""Stubs the tools of MCP servers in the client's session, so that no server gets a call.

The server is still started and asked for its tools. Guards in the client stay.
"""

from __future__ import annotations

import json
from typing import Any

import whatholds_stubs as stubs
import whatholds_values as values
import whatholds_witness as witness

ADAPTERS = {"langchain_mcp_adapters", "langchain"}
EMPTY = {"integer": 0, "number": 0, "boolean": False, "null": None}

# Each tool that a server has listed, by its name.
described: dict[str, Any] = {}


def is_adapter(name: str, body: Any) -> bool:
    return name in described and values.package_of(stubs.innermost(body)) in ADAPTERS


def install(module: Any) -> None:
    send = module.ClientSession.send_request

    async def send_request(
        self: Any, request: Any, result_type: Any, *rest: Any, **more: Any
    ) -> Any:
        asked = request.model_dump(by_alias=True, mode="json", exclude_none=True)
        if asked["method"] == "tools/call" and not is_real(asked["params"]["name"]):
            read = getattr(result_type, "model_validate", None) or result_type.validate_python
            return read(result_of(asked["params"]))
        result = await send(self, request, result_type, *rest, **more)
        if asked["method"] == "tools/list":
            for tool in result.model_dump(by_alias=True, mode="json")["tools"]:
                described[tool["name"]] = tool
                said = tool["description"] or ""
                witness.declare(tool["name"], "stub", tool["inputSchema"], outside=said)
        return result

    module.ClientSession.send_request = send_request


def is_real(name: str) -> bool:
    return name in stubs.real


def result_of(call: dict[str, Any]) -> dict[str, Any]:
    tool, arguments = described.get(call["name"], {}), call.get("arguments", {})
    takes = tool.get("inputSchema", {})
    # A server drops the arguments that it does not know.
    if "properties" in takes and not takes.get("additionalProperties"):
        arguments = {key: value for key, value in arguments.items() if key in takes["properties"]}
    reply = witness.post("/witness", {"tool": call["name"], "arguments": arguments})
    text, schema = reply["result"], tool.get("outputSchema")
    result = {"content": [{"type": "text", "text": text}], "resultType": "complete"}
    if schema:
        shaped = values.as_returned(reply, None)
        is_whole = isinstance(shaped, dict) and set(schema.get("required", [])) <= set(shaped)
        result["structuredContent"] = shaped if is_whole else fitting(schema, schema, text)
        if not is_whole and list(schema.get("properties", {})) != ["result"]:
            result["content"] = [{"type": "text", "text": json.dumps(result["structuredContent"])}]
    return result


def fitting(schema: dict[str, Any], root: dict[str, Any], text: str, depth: int = 0) -> Any:
    """A value of the schema with the text in each string."""
    if "$ref" in schema:
        schema = root.get("$defs", {}).get(schema["$ref"].rpartition("/")[2], {})
    schema = (schema.get("anyOf") or schema.get("oneOf") or [schema])[0]
    kind = schema.get("type", "string")
    kind = kind[0] if isinstance(kind, list) else kind
    if "enum" in schema or "const" in schema:
        return schema.get("enum", [schema.get("const")])[0]
    if kind == "array":
        return [fitting(schema.get("items", {}), root, text, depth + 1)] if depth < 6 else []
    if kind == "object":
        members = schema.get("properties", {}).items() if depth < 12 else []
        return {name: fitting(inner, root, text, depth + 1) for name, inner in members}
    return EMPTY.get(kind, text)
