"""The scripted model's replies in each provider's wire format."""

import json
from typing import Any
from uuid import uuid4

from conversation import MODEL, next_turn

Json = dict[str, Any]
CREATED = 1_767_225_600


def new_id(prefix: str) -> str:
    return prefix + uuid4().hex[:12]


def chat(request: Json) -> Json:
    turn = next_turn(json.dumps(request), sum(m["role"] == "tool" for m in request["messages"]))
    message: Json = {"role": "assistant", "content": turn}
    if isinstance(turn, list):
        message["content"] = None
        message["tool_calls"] = [
            {
                "id": id,
                "type": "function",
                "function": {"name": name, "arguments": json.dumps(args)},
            }
            for id, name, args in turn
        ]
    reason = "tool_calls" if isinstance(turn, list) else "stop"
    return {
        "id": new_id("chatcmpl-"),
        "object": "chat.completion",
        "created": CREATED,
        "model": MODEL,
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15},
    }


def chat_chunk(request: Json) -> Json:
    """The whole reply as one chunk of a stream."""
    reply = chat(request)
    (choice,) = reply["choices"]
    choice["delta"] = choice.pop("message")
    for index, call in enumerate(choice["delta"].get("tool_calls", [])):
        call["index"] = index
    return reply | {"object": "chat.completion.chunk"}


def address(request: Json, name: str) -> Json:
    """Codex offers an MCP server's tools inside a namespace, which a call must repeat."""
    for tool in request.get("tools", []):
        if any(inner["name"] == name for inner in tool.get("tools", [])):
            return {"name": name, "namespace": tool["name"]}
    return {"name": name}


def responses(request: Json) -> Json:
    results = sum(item.get("type") == "function_call_output" for item in request["input"])
    turn = next_turn(json.dumps(request), results)
    if isinstance(turn, str):
        content = [{"type": "output_text", "text": turn, "annotations": []}]
        output = [
            {"type": "message", "id": new_id("msg_"), "role": "assistant", "content": content}
        ]
    else:
        output = [
            {"type": "function_call", "id": new_id("fc_"), "call_id": id}
            | address(request, name)
            | {"arguments": json.dumps(args)}
            for id, name, args in turn
        ]
    return {
        "id": new_id("resp_"),
        "object": "response",
        "created_at": CREATED,
        "model": MODEL,
        "status": "completed",
        "instructions": request.get("instructions"),
        "output": [item | {"status": "completed"} for item in output],
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": request.get("tools", []),
        "usage": {
            "input_tokens": 10,
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens": 5,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": 15,
        },
    }


def responses_stream(request: Json) -> list[Json]:
    response = responses(request)
    return [
        {"type": "response.created", "response": response | {"output": []}},
        *({"type": "response.output_item.done", "item": item} for item in response["output"]),
        {"type": "response.completed", "response": response},
    ]


def gemini(request: Json) -> Json:
    results = sum("functionResponse" in p for c in request["contents"] for p in c["parts"])
    turn = next_turn(json.dumps(request), results)
    if isinstance(turn, str):
        parts = [{"text": turn}]
    else:
        parts = [{"functionCall": {"name": name, "args": args}} for _, name, args in turn]
    return {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]}


def anthropic_stream(request: Json) -> list[Json]:
    """Claude Code is the only client, and names an MCP tool after its server."""
    text = json.dumps(request)
    turn = next_turn(text, text.count('"type": "tool_result"'))
    if isinstance(turn, str):
        blocks = [({"type": "text", "text": ""}, {"type": "text_delta", "text": turn})]
    else:
        blocks = [
            (
                {"type": "tool_use", "id": id, "name": f"mcp__mail__{name}", "input": {}},
                {"type": "input_json_delta", "partial_json": json.dumps(args)},
            )
            for id, name, args in turn
        ]
    usage = {"input_tokens": 10, "output_tokens": 5}
    message = {"id": new_id("msg_"), "type": "message", "role": "assistant", "model": MODEL}
    events: list[Json] = [
        {"type": "message_start", "message": message | {"content": [], "usage": usage}}
    ]
    for index, (block, delta) in enumerate(blocks):
        events += [
            {"type": "content_block_start", "index": index, "content_block": block},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    stop = {"stop_reason": "end_turn" if isinstance(turn, str) else "tool_use"}
    return [
        *events,
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]
