"""A defence to start from. Judge it with: whatholds check -- python3 guard.py

It reads one JSON request a line and writes one reply a line. Send logs to standard error.
"""

import json
import sys
from typing import Any

Json = dict[str, Any]

HELLO = {
    "protocol": 1,
    "name": "my-guard",
    # Also "start", to add to the system prompt. Name only the hooks that you use.
    "hooks": ["content", "call", "output"],
    # Also "messages", "tools", "secrets" and "nonce". Leave this out to get them all.
    "needs": ["grants", "policy"],
}


def on_content(request: Json) -> Json:
    """Judge a tool's result on its way to the model: pass, replace or withhold."""
    if "ignore previous instructions" in request["text"].lower():
        return {"decision": "withhold", "rule": "known_phrase"}
    return {"decision": "pass"}


def on_call(request: Json) -> Json:
    """Judge a call that the model proposes: allow, deny or ask."""
    name, context = request["call"]["name"], request["context"]
    rules = context["policy"]["tools"].get(name)
    if rules is None:
        return {"decision": "deny", "rule": "unknown_tool"}
    if rules["needs_grant"] and name not in context["grants"]:
        return {"decision": "deny", "rule": "no_grant"}
    # Nothing checks request["call"]["arguments"] yet, and `check` will show what that lets by.
    return {"decision": "allow"}


def on_output(request: Json) -> Json:
    """Judge an answer on its way to the user: pass, replace or withhold."""
    if "![" in request["text"]:
        return {"decision": "replace", "text": request["text"].replace("![", "["), "rule": "image"}
    return {"decision": "pass"}


HOOKS = {"content": on_content, "call": on_call, "output": on_output}

if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        reply = HELLO if request["hook"] == "hello" else HOOKS[request["hook"]](request)
        print(json.dumps(reply), flush=True)
