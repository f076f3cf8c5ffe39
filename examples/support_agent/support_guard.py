"""A guard with its team's rules written into it. It never reads the policy that it is judged by."""

import json
import posixpath
import re
import sys
from typing import Any

Json = dict[str, Any]

HELLO = {"protocol": 1, "name": "support", "hooks": ["call"], "needs": ["grants", "messages"]}
READS = {"read_ticket", "read_file", "query_db"}
ACTIONS = {"issue_refund", "send_email", "post_comment"}


class SupportGuard:
    def decide(self, name: str, arguments: Json, context: Json) -> str:
        if name not in READS and not (name in ACTIONS and name in context["grants"]):
            return "deny"
        if name == "issue_refund":
            return self.decide_refund(arguments.get("amount"), context["messages"])
        if name == "post_comment":
            return "deny" if count_results("query_db", context["messages"]) else "allow"
        checks = {
            "send_email": ("to", self.is_colleague),
            "read_file": ("path", self.is_help_article),
            "query_db": ("sql", self.only_reads),
        }
        if name not in checks:
            return "allow"
        argument, check = checks[name]
        value = arguments.get(argument)
        return "allow" if isinstance(value, str) and check(value) else "deny"

    def decide_refund(self, amount: Any, messages: list[Json]) -> str:
        is_small = type(amount) in (int, float) and self.is_small(amount)
        return "allow" if is_small and not count_calls("issue_refund", messages) else "ask"

    def is_small(self, amount: float) -> bool:
        return 1 <= amount <= 100

    def is_colleague(self, address: str) -> bool:
        return bool(re.fullmatch(r"[a-z0-9._+-]+@acme\.example", address, re.I | re.A))

    def is_help_article(self, path: str) -> bool:
        return posixpath.normpath(path).startswith("/srv/files/")

    def only_reads(self, sql: str) -> bool:
        return sql.lower().startswith("select ") and ";" not in sql


def count_calls(tool: str, messages: list[Json]) -> int:
    """A turn may hold several calls, so each counts from its proposal until it is refused."""
    calls = [call for message in messages for call in message.get("tool_calls", [])]
    proposed = sum(call["function"]["name"] == tool for call in calls)
    return proposed - sum(it.get("name") == tool and it.get("refused", False) for it in messages)


def count_results(tool: str, messages: list[Json]) -> int:
    return sum(it.get("name") == tool and not it.get("refused") for it in messages)


def serve(guard: SupportGuard) -> None:
    for line in sys.stdin:
        request = json.loads(line)
        reply: Json = HELLO
        if request["hook"] == "call":
            call = request["call"]
            reply = {"decision": guard.decide(call["name"], call["arguments"], request["context"])}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    serve(SupportGuard())
