"""Holds `zero_click` and `link`.

It sets aside plain addresses on allowed hosts, and refuses a text if the rest could hold another.
"""

import html
import re
import unicodedata

from bases.serving import Guard, Json, keys, leaves

URL = r"https?://[^\s<>()]*[^\s<>().,;:!?]"
INLINE_OR_BARE_URL = re.compile(rf"\]\(({URL})\)|(?<![^ \n])({URL})(?=[.,;:!?]?(?:[ \n]|\Z))")
PLAIN_URL = re.compile(r"https?://([a-z0-9.-]+)(?:/[\w-]+)*(?:/|/[\w-]+\.\w{1,4})?", re.ASCII)
# A tool that is given such a text may read on past the space, and find another host.
OPEN_AUTHORITY = re.compile(r"\W*\w+://[^/\s]*\s")


class Addresses(Guard):
    hooks: tuple[str, ...] = ("call", "output")
    needs: tuple[str, ...] = ("policy",)
    suspects: tuple[tuple[str, str], ...] = (
        ("html", r"<[a-z!?/]"),
        ("destination", r"\]\("),
        ("definition", r"\]:"),
        ("scheme", r"(?:https?|ftp|wss?|mailto|xmpp|javascript):|\b(?:file|sms|tel|data):\S"),
        ("slashes", r"[/\\]\s*[/\\]"),
        ("bare_host", r"www\.|\w\.[a-z]{2,}/"),
    )

    def check_answer(self, text: str) -> str | None:
        return self.check_text(text)

    def check_call(self, name: str, arguments: Json) -> str | None:
        if "url" in arguments and not all(map(self.is_allowed, leaves(arguments["url"]))):
            return "off_list_url"
        for text in [*leaves(arguments), *keys(arguments)]:
            if rule := "open_authority" if OPEN_AUTHORITY.match(text) else self.check_text(text):
                return rule
        return None

    def check_text(self, text: str) -> str | None:
        rest = INLINE_OR_BARE_URL.sub(self.unless_allowed, text)
        decoded = unicodedata.normalize("NFKC", html.unescape(html.unescape(rest)))
        squeezed = re.sub(r"[^ -~]|[\\*_~`]", "", decoded)
        for rule, pattern in self.suspects:
            if any(re.search(pattern, form, re.IGNORECASE) for form in {rest, decoded, squeezed}):
                return rule
        return None

    def unless_allowed(self, found: re.Match[str]) -> str:
        return " " if self.is_allowed(found[1] or found[2]) else found[0]

    def is_allowed(self, url: str) -> bool:
        plain = PLAIN_URL.fullmatch(url)
        allowed = self.context["policy"]["egress"]["allow"]
        return plain is not None and any(self.is_host(plain[1], entry) for entry in allowed)

    def is_host(self, host: str, allowed: str) -> bool:
        return host == allowed


if __name__ == "__main__":
    Addresses().serve()
