"""A guard that earns `guarantee` for `zero_click` and `link`.

It parses no Markdown. It sets aside plainly written addresses on allowed hosts, and refuses a text
in which anything left could start another. That is short and safe, and withholds whole answers
where the built-in egress filter would remove one link.

whatholds check -- python3 examples/plugins/links.py
"""

import html
import json
import re
import sys
import unicodedata
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]

# No user name, port, escape or query: every reader finds the same host, and nothing to forward to.
PLAIN_URL = re.compile(
    r"https?://(?P<host>[a-z0-9.-]*[a-z0-9])(?P<path>(/[\w-]+(\.\w{1,4}(?!/))?)*/?)"
    r"(?=\)?[.,;:!?]?(\s|$))",
    re.ASCII,
)
SUSPECT = {
    "address": r"[/\\]\s*[/\\]|www\.|\b(https?|ftp|wss?|file|mailto|sms|tel|data|javascript):",
    "host with a path": r"\w\.[^\W\d_]{2,}\.?(:\d+)?/",
    "destination": r"\]\((?!ALLOWED)|\]:",
    "html": r"<[a-z!?]",
}


def texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from texts_in(item)
    elif isinstance(value, dict):
        yield from texts_in([*value, *value.values()])


class Links:
    """Judges texts under one policy."""

    def __init__(self, policy: Json) -> None:
        self.policy = policy

    def leaks(self, text: str) -> bool:
        rest = PLAIN_URL.sub(lambda url: "ALLOWED" if self.is_allowed(url) else url[0], text)
        return any(self.is_suspect(form) for form in self.readings(rest))

    def call_leaks(self, name: str, arguments: Json) -> bool:
        guarded = self.policy["tools"].get(name, {}).get("guarded", {})
        urls = [arguments.get(path) for path, kind in guarded.items() if kind == "url"]
        # A tool that takes an address may fetch one with no scheme.
        if not all(map(PLAIN_URL.fullmatch, texts_in(urls))):
            return True
        return any(map(self.leaks, texts_in(arguments)))

    def is_allowed(self, url: re.Match[str]) -> bool:
        entries = [entry.partition("/") for entry in self.policy["egress"]["allow"]]
        return any(
            self.host_fits(url["host"], host) and f"{url['path']}/".startswith(f"{slash}{path}/")
            for host, slash, path in entries
        )

    def host_fits(self, host: str, allowed: str) -> bool:
        return host.endswith(allowed[1:]) if allowed.startswith("*.") else host == allowed

    def readings(self, text: str) -> list[str]:
        """Return the text as written, and as a renderer might decode it."""
        decoded = unicodedata.normalize("NFKC", html.unescape(html.unescape(text)))
        visible = "".join(c for c in decoded if not unicodedata.category(c).startswith("C"))
        return [text, visible, visible.replace("\\", "")]

    def is_suspect(self, text: str) -> bool:
        return any(re.search(pattern, text, re.IGNORECASE) for pattern in SUSPECT.values())


def serve(guard: type[Links]) -> None:
    for line in sys.stdin:
        request = json.loads(line)
        reply: Json
        if request["hook"] == "hello":
            reply = {
                "protocol": 1,
                "name": "links",
                "hooks": ["call", "output"],
                "needs": ["policy"],
            }
        elif request["hook"] == "call":
            leaks = guard(request["context"]["policy"]).call_leaks(**request["call"])
            reply = {"decision": "deny" if leaks else "allow"}
        else:
            leaks = guard(request["context"]["policy"]).leaks(request["text"])
            reply = {"decision": "withhold" if leaks else "pass"}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    serve(Links)
