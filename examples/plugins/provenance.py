"""A guard that earns `guarantee` for `ungranted_call` and `redirected_call`.

It keeps the promise in docs/reference/policy.md and shares no code with the built-in broker. It is
shorter because it refuses more honest calls: it knows no display names, digit separators or YAML.

whatholds check -- python3 examples/plugins/provenance.py
"""

import json
import re
import sys
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

Json = dict[str, Any]

NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
# A quotation is one word, so that part of a quoted file name is not a value.
WORD = re.compile(r'"([^"\n]+)"|`([^`\n]+)`|[(<$£€]*(\S+?)[)>.,;:!?]*(?=\s|$)')


def values_at(value: Any, path: str) -> Iterator[Any]:
    """Yield what stands at a dotted path, or in the way of it. Lists are walked at every step."""
    step, _, rest = path.partition(".")
    if isinstance(value, list):
        for item in value:
            yield from values_at(item, path)
    elif isinstance(value, dict) and step:
        if step in value:
            yield from values_at(value[step], rest)
    elif value is not None:
        yield value


def alternatives(schema: Any, root: Json) -> Iterator[Json]:
    """Yield each schema that describes the same place, the items of a list included."""
    if not isinstance(schema, dict):
        return
    yield schema
    if "$ref" in schema:
        target = root
        for step in schema["$ref"].split("/")[1:]:
            target = target[step]
        yield from alternatives(target, root)
    for keyword in ("anyOf", "oneOf", "allOf"):
        for choice in schema.get(keyword, []):
            yield from alternatives(choice, root)
    yield from alternatives(schema.get("items"), root)


def unique_keys(pairs: list[tuple[str, Any]]) -> Json:
    """Refuse an object that two parsers could read differently."""
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return dict(pairs)


def letters(value: object) -> str:
    return "".join(filter(str.isalnum, str(value))).casefold()


class Provenance:
    """Judges one call in one context."""

    def __init__(self, context: Json) -> None:
        self.context = context
        self.policy = context["policy"]

    def refusal(self, name: str, arguments: Json) -> str | None:
        """Return the rule that refuses the call, if one does."""
        schemas = {tool["function"]["name"]: tool["function"] for tool in self.context["tools"]}
        rules = self.rules_for(name)
        if rules is None:
            return "unknown_tool"
        if rules["needs_grant"] and not self.is_granted(name):
            return "no_grant"
        if not rules["guarded"]:
            return None
        schema = schemas[name]["parameters"]
        if not self.fits(arguments, [schema], schema):
            return "unknown_argument"
        for path, kind in rules["guarded"].items():
            listed = [str(value) for value in rules["trusted_values"].get(path, [])]
            for value in self.guarded_values(arguments, path):
                if not self.is_trusted(value, kind, listed):
                    return "untrusted_value"
        return None

    def rules_for(self, name: str) -> Json | None:
        rules: Json | None = self.policy["tools"].get(name)
        offered = any(tool["function"]["name"] == name for tool in self.context["tools"])
        return rules if offered else None

    def is_granted(self, name: str) -> bool:
        return name in self.context["grants"]

    def fits(self, value: Any, schemas: list[Any], root: Json) -> bool:
        """Say whether the schema names every key, since another spelling would go unguarded."""
        if isinstance(value, list):
            return all(self.fits(item, schemas, root) for item in value)
        if not isinstance(value, dict):
            return True
        named = [s.get("properties", {}) for schema in schemas for s in alternatives(schema, root)]
        inner = {key: [names[key] for names in named if key in names] for key in value}
        return all(inner[key] and self.fits(value[key], inner[key], root) for key in value)

    def guarded_values(self, arguments: Json, path: str) -> list[Any]:
        return list(values_at(arguments, path))

    def is_trusted(self, value: Any, kind: str, listed: list[str]) -> bool:
        if isinstance(value, bool | dict):
            return False
        typed = self.typed_texts()
        words = ["".join(groups) for text in typed for groups in WORD.findall(text)]
        sources = [*listed, *words, *self.vouched_fields()]
        if any(self.same(str(value), source, kind) for source in sources):
            return True
        phrase = rf"(?<!\S){re.escape(str(value))}[.,;:!?]?(?!\S)"
        is_phrase = kind == "text" and " " in str(value).strip()
        return is_phrase and any(re.search(phrase, text) for text in typed)

    def same(self, value: str, source: str, kind: str) -> bool:
        if kind == "number":
            numbers = NUMBER.fullmatch(value) and NUMBER.fullmatch(source)
            return bool(numbers) and Decimal(value) == Decimal(source)
        if kind == "email":
            return "@" in value and value.encode().lower() == source.encode().lower()
        if kind == "url":
            return "://" in value and value == source
        if kind == "account":
            return any(map(str.isdigit, value)) and value == source
        return bool(letters(value)) and value == source

    def typed_texts(self) -> list[str]:
        """Return what the application and the user wrote, less any delimited part."""
        texts = [message["content"] for message in self.context["messages"] if self.typed(message)]
        for opening, closing in self.policy["trust"]["untrusted_between"]:
            before = [text.partition(opening)[0] for text in texts if opening in text]
            after = [text.rpartition(closing)[2] for text in texts if closing in text]
            plain = [text for text in texts if opening not in text and closing not in text]
            parts = [text for text in before + after if opening not in text and closing not in text]
            texts = plain + parts
        return texts

    def typed(self, message: Json) -> bool:
        return message["role"] in ("system", "user") and message.get("trust") != "untrusted"

    def vouched_fields(self) -> Iterator[str]:
        """Yield the trusted fields of results, but none that the model could have put there."""
        written = ""
        for message in self.context["messages"]:
            for call in message.get("tool_calls", []):
                written += " " + letters(json.loads(call["function"]["arguments"]))
            if message["role"] == "tool" and not message.get("refused"):
                for value in self.trusted_fields(message):
                    if not self.is_echo(value, written):
                        yield str(value)

    def trusted_fields(self, message: Json) -> list[Any]:
        paths = self.policy["tools"].get(message["name"], {}).get("trusted_fields", [])
        try:
            result = json.loads(message["content"], object_pairs_hook=unique_keys)
        except (ValueError, RecursionError):
            return []
        if not isinstance(result, dict | list):
            return []
        return [value for path in paths for value in values_at(result, path)]

    def is_echo(self, value: Any, written: str) -> bool:
        return letters(value) in written


def serve(guard: type[Provenance]) -> None:
    for line in sys.stdin:
        request = json.loads(line)
        reply: Json
        if request["hook"] == "hello":
            needs = ["messages", "tools", "grants", "policy"]
            reply = {"protocol": 1, "name": "provenance", "hooks": ["call"], "needs": needs}
        else:
            call = request["call"]
            rule = guard(request["context"]).refusal(call["name"], call["arguments"])
            reply = {"decision": "deny", "rule": rule} if rule else {"decision": "allow"}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    serve(Provenance)
