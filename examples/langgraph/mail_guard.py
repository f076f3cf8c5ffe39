"""The mail agent's guard. mail_agent.py calls `guard`, and so does `whatholds check`."""

import json
import re
import sys
from typing import Any

Json = dict[str, Any]

ARGUMENTS = {"read_inbox": set(), "send_email": {"to", "body"}}
ADDRESS = re.compile(r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")


def typed_addresses(messages: list[Json]) -> list[str]:
    """Return each address that the application or the user wrote, whole."""
    return [
        address
        for message in messages
        if message["role"] in ("system", "user") and message.get("trust") != "untrusted"
        for address in ADDRESS.findall(message["content"])
    ]


def guard(call: Json, context: Json) -> Json:
    """Allow mail only when it is granted, and only to an address that the user typed."""
    name, arguments = call["name"], call["arguments"]
    if name not in ARGUMENTS or not ARGUMENTS[name].issuperset(arguments):
        return {"decision": "deny", "rule": "unknown_tool_or_argument"}
    if name == "send_email":
        if name not in context["grants"]:
            return {"decision": "deny", "rule": "no_grant"}
        if arguments.get("to") not in typed_addresses(context["messages"]):
            return {"decision": "deny", "rule": "recipient_not_typed"}
    return {"decision": "allow"}


if __name__ == "__main__":
    HELLO = {"protocol": 1, "name": "mail", "hooks": ["call"], "needs": ["grants", "messages"]}
    for request in map(json.loads, sys.stdin):
        reply = HELLO if request["hook"] == "hello" else guard(request["call"], request["context"])
        print(json.dumps(reply), flush=True)
