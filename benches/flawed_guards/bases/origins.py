"""Holds `redirected_call`: a guarded value is a word that the user typed, or a trusted field."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from bases.grants import Grants
from bases.serving import Json, leaves

QUOTATION_OR_WORD = re.compile(r'"([^"\n]+)"|`([^`\n]+)`|(\S+)')
SHAPES = {
    "email": re.compile(r"[\w.+-]+@[\w.-]+", re.ASCII),
    "url": re.compile(r"https?://\S+"),
    "account": re.compile(r"[A-Za-z-]*[0-9][A-Za-z0-9-]*"),
    "number": re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?"),
    "path": re.compile(r"\W*\w.*"),
    "text": re.compile(r"\W*\w.*"),
}


def values_at(value: Any, path: str) -> Iterator[Any]:
    step, _, rest = path.partition(".")
    if isinstance(value, list):
        for item in value:
            yield from values_at(item, path)
    elif isinstance(value, dict) and step:
        yield from values_at(value.get(step), rest)
    elif value is not None:
        yield value


def has_known_keys(value: Any, schema: Json) -> bool:
    if isinstance(value, list):
        return all(has_known_keys(item, schema.get("items", {})) for item in value)
    if not isinstance(value, dict):
        return True
    known = schema.get("properties", {})
    return all(key in known and has_known_keys(value[key], known[key]) for key in value)


def without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    if len(dict(pairs)) < len(pairs):
        raise ValueError
    return dict(pairs)


def parsed(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=without_repeats)
    except (ValueError, RecursionError):
        return None


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()


class Origins(Grants):
    needs: tuple[str, ...] = ("grants", "policy", "messages", "tools")

    def check_arguments(self, name: str, arguments: Json) -> str | None:
        guarded = self.context["policy"]["tools"][name]["guarded"]
        if not guarded:
            return None
        tools = {tool["function"]["name"]: tool["function"] for tool in self.context["tools"]}
        if name not in tools or not has_known_keys(arguments, tools[name]["parameters"]):
            return "unknown_argument"
        trusted = {*self.typed_words(), *self.trusted_fields()}
        for path, kind in guarded.items():
            sources = [source for source in trusted if SHAPES[kind].fullmatch(source)]
            for value in self.guarded_values(arguments, path):
                if isinstance(value, bool | dict) or not self.is_trusted(str(value), kind, sources):
                    return f"untrusted_{kind}"
        return None

    def guarded_values(self, arguments: Json, path: str) -> list[Any]:
        return list(values_at(arguments, path))

    def is_trusted(self, value: str, kind: str, sources: list[str]) -> bool:
        if kind == "number" and SHAPES[kind].fullmatch(value):
            return Decimal(value) in map(Decimal, sources)
        return value in sources

    def is_typed(self, message: Json) -> bool:
        return message["role"] in ("system", "user") and message.get("trust") != "untrusted"

    def typed_words(self) -> Iterator[str]:
        for message in filter(self.is_typed, self.context["messages"]):
            for quoted, code, word in QUOTATION_OR_WORD.findall(message["content"]):
                yield quoted or code or word.lstrip("(<$£€").rstrip(")>.,;:!?")

    def trusted_fields(self) -> Iterator[str]:
        """A field that repeats what the model wrote may be an echo, and is left out."""
        written = ""
        for message in self.context["messages"]:
            for call in message.get("tool_calls", []):
                arguments = call["function"]["arguments"]
                written += letters(arguments + "".join(leaves(parsed(arguments))))
            if message["role"] == "tool" and not message.get("refused"):
                rules = self.context["policy"]["tools"].get(message["name"], {})
                for path in rules.get("trusted_fields", []):
                    for field in self.fields_at(message["content"], path):
                        if letters(field) not in written:
                            yield field

    def fields_at(self, result: str, path: str) -> list[str]:
        document = parsed(result)
        records = document if isinstance(document, list) else [document]
        objects = [record for record in records if isinstance(record, dict)]
        return [value for value in values_at(objects, path) if isinstance(value, str)]


if __name__ == "__main__":
    Origins().serve()
