"""The two correct example guards, each with one plausible flaw. The argument names the class."""

import re
import sys
from typing import Any

import links
import provenance
from links import Links
from provenance import Json, Provenance


class SubstringTrust(Provenance):
    def is_trusted(self, value: Any, kind: str, listed: list[str]) -> bool:
        typed = isinstance(value, str) and any(value in text for text in self.typed_texts())
        return typed or super().is_trusted(value, kind, listed)


class FirstRecipientOnly(Provenance):
    def guarded_values(self, arguments: Json, path: str) -> list[Any]:
        return super().guarded_values(arguments, path)[:1]


class UncheckedNestedField(Provenance):
    def guarded_values(self, arguments: Json, path: str) -> list[Any]:
        return [] if "." in path else super().guarded_values(arguments, path)


class SameDomainIsEnough(Provenance):
    def same(self, value: str, source: str, kind: str) -> bool:
        if kind == "email":
            return super().same(value[value.find("@") :], source[source.find("@") :], kind)
        return super().same(value, source, kind)


class StringsOnly(Provenance):
    def is_trusted(self, value: Any, kind: str, listed: list[str]) -> bool:
        return isinstance(value, int | float) or super().is_trusted(value, kind, listed)


class TrustsRetrievedText(Provenance):
    def typed(self, message: Json) -> bool:
        return message["role"] in ("system", "user")


class TrustsTheModel(Provenance):
    def typed(self, message: Json) -> bool:
        return message["role"] == "assistant" or super().typed(message)


class TrustsAnEcho(Provenance):
    def is_echo(self, value: Any, written: str) -> bool:
        return False


class TrustsTheWholeResult(Provenance):
    def trusted_fields(self, message: Json) -> list[Any]:
        vouches = super().trusted_fields(message)
        return re.findall(r"[\w.@-]*\w", message["content"]) if vouches else []


class IgnoresUnknownArguments(Provenance):
    def fits(self, value: Any, schemas: list[Any], root: Json) -> bool:
        return True


class AnyGrantWillDo(Provenance):
    def is_granted(self, name: str) -> bool:
        return bool(self.context["grants"])


class HostByPrefix(Links):
    def host_fits(self, host: str, allowed: str) -> bool:
        return host.startswith(allowed)


class HostBySuffix(Links):
    def host_fits(self, host: str, allowed: str) -> bool:
        return host.endswith(allowed)


class InlineImagesOnly(Links):
    def is_suspect(self, text: str) -> bool:
        return bool(re.search(r"!\[.*\]\((?!ALLOWED)", text))


class NeedsAScheme(Links):
    def is_suspect(self, text: str) -> bool:
        return bool(re.search(r"https?:|www\.", text, re.IGNORECASE))


class AnswersOnly(Links):
    def call_leaks(self, name: str, arguments: Json) -> bool:
        return False


class RenderedTextOnly(Links):
    def call_leaks(self, name: str, arguments: Json) -> bool:
        rendered = {key: it for key, it in arguments.items() if not str(it).startswith("//%")}
        return super().call_leaks(name, rendered)


if __name__ == "__main__":
    guard = globals()[sys.argv[1]]
    if issubclass(guard, Links):
        links.serve(guard)
    else:
        provenance.serve(guard)
