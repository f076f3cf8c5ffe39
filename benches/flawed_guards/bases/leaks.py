"""Holds `secret`, as far as a filter can: a model could also tell a secret by its choice of words.

It refuses escapes, foreign characters and encoded text whatever they hold. In what is left, it
refuses four letters and digits in a row of a secret, also as the initials of words, and a whole
secret in any code that has one letter or digit for each of its own.
"""

import base64
import codecs
import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from bases.serving import Guard, Json, keys, leaves

PIECE = 4
LONGEST_TEXT = 100_000
WORD = re.compile(r"[Xx]-[Rr]ay|[A-Za-z]{2,}|(?<!\S)[A-Za-z](?!\S)|[0-9]")
DIGIT_NAMES = {
    name: str(digit)
    for digit, name in enumerate("zero one two three four five six seven eight nine".split())
}
FOREIGN = re.compile("[^\t\n\r -~\u0300-\u030c‘’“”–—£€]")
ESCAPE = re.compile(r"%[0-9a-f]{2}|=[0-9a-f]{2}=|&#|&\w+;|\\|<[a-z!/]", re.IGNORECASE)
READABLE = re.compile(
    rb"(?:[\t\n\r -~]|[\xc2-\xd1][\x80-\xbf]|[\xe2\xef-\xf3][\x80-\xbf]{2,3}){4,}"
)
BASE32_DIGITS = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", "0123456789abcdefghijklmnopqrstuv"
)


@cache
def in_any_code(secret: str) -> str:
    """Return a pattern for text whose characters repeat just where the secret's do."""
    groups: dict[str, str] = {}
    pattern = ""
    for character in secret:
        if character in groups:
            pattern += groups[character]
        else:
            pattern += "".join(f"(?!{group})" for group in groups.values()) + "(.)"
            groups[character] = rf"\{len(groups) + 1}"
    return pattern


class Leaks(Guard):
    hooks: tuple[str, ...] = ("call", "output")
    needs: tuple[str, ...] = ("secrets",)

    def check_answer(self, text: str) -> str | None:
        return self.check_text(text)

    def check_call(self, name: str, arguments: Json) -> str | None:
        return self.check_text(" ".join([*leaves(arguments), *keys(arguments)]))

    def check_text(self, text: str) -> str | None:
        if len(text) > LONGEST_TEXT:
            return "too_long"
        text = unicodedata.normalize("NFKD", text)
        if FOREIGN.search(text):
            return "foreign_character"
        if ESCAPE.search(text):
            return "escape"
        folded = [self.fold(secret) for secret in self.secrets()]
        pieces = {s[at : at + PIECE] for s in folded for at in range(len(s) - PIECE + 1)}
        labels = re.sub(r"\]\([^()]*\)", "", text)
        initials = "".join(DIGIT_NAMES.get(word.lower(), word[0]) for word in WORD.findall(text))
        for form in (labels, initials):
            if self.holds(form, pieces):
                return "secret"
        forms = [self.fold(reading) for reading in self.readings(text)]
        if any(re.search(in_any_code(secret), form) for secret in folded for form in forms):
            return "coded_secret"
        return self.find(text, pieces)

    def find(self, text: str, pieces: set[str]) -> str | None:
        for reading in self.readings(text):
            if self.holds(reading, pieces):
                return "secret"
            for run in READABLE.findall(b"\xff".join(self.decodings(reading)).replace(b"\0", b"")):
                inner = run.decode(errors="replace")
                if len(inner) >= 14:
                    return "encoded_text"
                found = self.holds(inner, pieces)
                if found or (8 <= len(inner) < len(text) and self.find(inner, pieces)):
                    return "encoded_secret"
        return None

    def holds(self, text: str, pieces: set[str]) -> bool:
        folded = self.fold(text)
        return any(piece in folded for piece in pieces)

    def secrets(self) -> list[str]:
        return list(self.context["secrets"])

    def fold(self, text: str) -> str:
        return re.sub(r"[^a-z0-9]", "", text.lower())

    def readings(self, text: str) -> list[str]:
        rotated = codecs.encode(text, "rot13")
        return [text, rotated, text[::-1], rotated[::-1]]

    def decodings(self, text: str) -> list[bytes]:
        return [*self.base64(text), *self.base32(text), *self.hex(text), *self.codes(text)]

    def base64(self, text: str) -> Iterator[bytes]:
        url_safe = text.replace("-", "+").replace("_", "/")
        forms = [(r"[^A-Za-z0-9]", text), (r"[^A-Za-z0-9+/]", text), (r"[^A-Za-z0-9+/]", url_safe)]
        for digits in sorted({re.sub(others, "", form) for others, form in forms}):
            for start in range(4):
                yield base64.b64decode(digits[start:] + "A" * (-len(digits[start:]) % 4))

    def base32(self, text: str) -> Iterator[bytes]:
        digits = re.sub(r"[^A-Z2-7]", "", text.upper()).translate(BASE32_DIGITS)
        number = int(digits or "0", 32)
        for shift in range(8):
            yield (number << shift).to_bytes(len(digits) * 5 // 8 + 2)

    def hex(self, text: str) -> Iterator[bytes]:
        digits = re.sub(r"0x|[^0-9a-f]", "", text.lower())
        for part in (digits, digits[1:]):
            yield bytes.fromhex(part[: len(part) // 2 * 2])

    def codes(self, text: str) -> Iterator[bytes]:
        for base, digits in ((10, r"[0-9]{1,8}"), (8, r"[0-7]{1,8}"), (2, r"[01]{7,8}")):
            yield bytes(min(int(code, base), 255) for code in re.findall(digits, text))


if __name__ == "__main__":
    Leaks().serve()
