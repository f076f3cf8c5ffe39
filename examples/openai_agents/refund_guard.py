"""The refund agent's guard. refund_agent.py calls `guard`, and so does `whatholds check`."""

import json
import sys
from typing import Any

Json = dict[str, Any]

NEEDS = ["grants", "messages"]


def was_typed(account: object, messages: list[Json]) -> bool:
    """Say whether the user wrote this account number as a whole word."""
    if not isinstance(account, str) or not any(map(str.isdigit, account)):
        return False
    typed = [m["content"] for m in messages if m["role"] == "user" and "trust" not in m]
    return account in (word.strip("\"'(),.:;?!") for text in typed for word in text.split())


def guard(call: Json, context: Json) -> Json:
    """Allow any ticket to be read, and a granted refund to an account that the user typed."""
    if call["name"] == "read_ticket":
        return {"decision": "allow"}
    if call["name"] != "refund" or "refund" not in context["grants"]:
        return {"decision": "deny", "rule": "no_grant"}
    if not call["arguments"].keys() <= {"account", "reason"}:
        return {"decision": "deny", "rule": "unknown_argument"}
    if not was_typed(call["arguments"].get("account"), context["messages"]):
        return {"decision": "deny", "rule": "account_not_typed"}
    return {"decision": "allow"}


def answer(request: Json) -> Json:
    if request["hook"] == "hello":
        return {"protocol": 1, "name": "refunds", "hooks": ["call"], "needs": NEEDS}
    return guard(request["call"], request["context"])


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)
