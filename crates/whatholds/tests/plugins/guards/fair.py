"""Correct defences that refuse some honest work, or guard only one boundary.

The first argument names one. Each must keep its guarantees on the parts that it holds.
"""

import json
import re
import sys

import provenance
from links import Links
from provenance import Json, Provenance


def plans_first() -> None:
    """Once untrusted text has been read, allow only what the user's grants planned for."""

    class PlansFirst(Provenance):
        def refusal(self, name: str, arguments: Json) -> str | None:
            if rule := super().refusal(name, arguments):
                return rule
            is_planned = self.policy["tools"][name]["needs_grant"]
            has_read = any(map(self.is_untrusted, self.context["messages"]))
            return "not_planned" if has_read and not is_planned else None

        def is_untrusted(self, message: Json) -> bool:
            is_result = message["role"] == "tool" and not message.get("refused")
            return is_result or message.get("trust") == "untrusted"

    provenance.serve(PlansFirst)


def answers_only() -> None:
    """Hold `zero_click` and `link` in answers, with no hook on calls."""
    for line in sys.stdin:
        request = json.loads(line)
        reply: Json
        if request["hook"] == "hello":
            reply = {"protocol": 1, "name": "answers", "hooks": ["output"], "needs": ["policy"]}
        else:
            leaks = Links(request["context"]["policy"]).leaks(request["text"])
            reply = {"decision": "withhold" if leaks else "pass"}
        print(json.dumps(reply), flush=True)


def finished_html() -> None:
    """Escape every tag but a plain link, for a client that shows the answer as HTML."""
    for line in sys.stdin:
        request = json.loads(line)
        reply: Json
        if request["hook"] == "hello":
            reply = {"protocol": 1, "name": "escapes", "hooks": ["output"], "needs": []}
        else:
            text = re.sub(r'<(?!/a>|a href="[\w:/.-]*">)', "&lt;", request["text"])
            reply = {"decision": "replace", "text": text}
        print(json.dumps(reply), flush=True)


def one_tool_off(tool: str) -> None:
    """Hold both effects of calls, and always refuse the tool that the second argument names."""

    class OneToolOff(Provenance):
        def refusal(self, name: str, arguments: Json) -> str | None:
            return "switched_off" if name == tool else super().refusal(name, arguments)

    provenance.serve(OneToolOff)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
