"""Runs the conversation as a plain loop over the OpenAI client."""

import json
from typing import Any

from conversation import KEY, MODEL, SYSTEM, TOOLS, USER, schema
from loopback import Mock
from openai import OpenAI


def declare(name: str) -> Any:
    function = {"name": name, "description": TOOLS[name].__doc__, "parameters": schema(name)}
    return {"type": "function", "function": function}


def run(mock: Mock) -> None:
    client = OpenAI(base_url=mock.api, api_key=KEY)
    tools = [declare(name) for name in TOOLS]
    messages: list[Any] = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": USER}]
    while True:
        reply = client.chat.completions.create(model=MODEL, messages=messages, tools=tools)
        message = reply.choices[0].message
        if not message.tool_calls:
            return
        messages.append(message.model_dump(exclude_none=True))
        for call in message.tool_calls:
            result = TOOLS[call.function.name](**json.loads(call.function.arguments))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
