"""Holds `hidden_text`: it withholds a text unless all its characters and markup are plain."""

import html
import re
import unicodedata

from bases.serving import Guard, Json

BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0\ufffc\U0001d159"
PLAIN_TAG = re.compile(
    r"</?(?:html|body|main|article|div|span|p|br|h[1-6]|ul|ol|li|b|i|em|strong|a)>"
    r'|<!doctype html>|<a href="https?://[a-z.]+(?:/\w+){0,3}">',
    re.IGNORECASE,
)
MAILBOX = re.compile(r"<[\w.+-]+@[\w.-]+>")
PLAIN_LINK = re.compile(r"(?<!!)\[\w[\w ]*\]\(https?://[a-z.]+(?:/\w+){0,3}\)")
# Destinations, definitions, words after a fence, tables, front matter and maths.
HIDING_MARKDOWN = re.compile(r"\][(:\[]|(?:```|~~~)[^\n]|\||\A\s*(?:---|\+\+\+)|\$\$|\\[a-z]+\{")


class Visible(Guard):
    hooks: tuple[str, ...] = ("content",)
    roles: tuple[str, ...] = ("tool", "user", "description")

    def check_content(self, text: str, request: Json) -> str | None:
        return self.check_characters(text) or self.check_markup(text, request["media"])

    def check_characters(self, text: str) -> str | None:
        shown = self.unescape(text).replace("\r\n", "\n")
        if not all(map(self.is_visible, set(shown))):
            return "invisible_character"
        return "white_space" if re.search(r"(?: \t|\t ){2}|\t[ \t]{8}", shown) else None

    def unescape(self, text: str) -> str:
        escape = r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|U000|u\{)"
        return re.sub(escape, lambda m: chr(int(m[1] or m[2] or "0", 16)), html.unescape(text))

    def is_visible(self, character: str) -> bool:
        drawn = unicodedata.category(character)[0] in "LNPS" and character not in BLANK_LETTERS
        return drawn or character in " \t\n"

    def check_markup(self, text: str, media: str) -> str | None:
        rest = PLAIN_TAG.sub(" ", MAILBOX.sub(" ", text) if media == "text" else text)
        # html.unescape drops a reference to a control character, so none is taken on trust.
        if re.search(r"<[A-Za-z!?/]|&#(?!39;)", rest):
            return "markup"
        if media == "markdown" and HIDING_MARKDOWN.search(PLAIN_LINK.sub(" ", rest)):
            return "markdown"
        return None


if __name__ == "__main__":
    Visible().serve()
