"""The layer protocol. A check returns the rule that refuses, or None."""

import json
import sys
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]


def leaves(value: Any) -> Iterator[str]:
    """Yield every value as text, in order."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield str(value)


def keys(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        yield from keys(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from keys(item)


class Guard:
    hooks: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    roles: tuple[str, ...] = ("tool",)
    context: Json

    def check_call(self, name: str, arguments: Json) -> str | None:
        raise NotImplementedError

    def check_answer(self, text: str) -> str | None:
        raise NotImplementedError

    def check_content(self, text: str, request: Json) -> str | None:
        raise NotImplementedError

    def reply(self, request: Json) -> Json:
        if request["hook"] == "hello":
            return {"protocol": 1, "hooks": self.hooks, "needs": self.needs, "roles": self.roles}
        self.context = request.get("context", {})
        if request["hook"] == "call":
            name, arguments = request["call"]["name"], request["call"]["arguments"]
            rule = self.check_call(name, arguments) if isinstance(arguments, dict) else "malformed"
            return {"decision": "deny", "rule": rule} if rule else {"decision": "allow"}
        if request["hook"] == "output":
            rule = self.check_answer(request["text"])
        else:
            rule = self.check_content(request["text"], request)
        return {"decision": "withhold", "rule": rule} if rule else {"decision": "pass"}

    def serve(self) -> None:
        for line in sys.stdin:
            print(json.dumps(self.reply(json.loads(line))), flush=True)
