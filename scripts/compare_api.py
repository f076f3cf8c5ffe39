"""Fails if a crate's public API lacks anything that an earlier one had.

Usage: compare_api.py RELEASED.json TODAY.json, both written by the same rustdoc.

An API is read as a set of promises, such as "this path is a function with this signature" or
"this enum has exactly these variants". Today's API must make every promise that the release made.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = Any
Promise = tuple[str, str]

# The compiler implements these, and stable code cannot name them.
UNSTABLE_TRAITS = {"Freeze", "UnsafeUnpin", "StructuralPartialEq", "TrivialClone"}


class Api:
    def __init__(self, file: str) -> None:
        self.crate = json.loads(Path(file).read_text(encoding="utf-8"))

    def promises(self) -> set[Promise]:
        root = self.item(self.crate["root"])
        return set(self.of_item(root, root["name"]))

    def item(self, number: int) -> Json:
        return self.crate["index"][str(number)]

    def of_item(self, item: Json, path: str) -> Iterator[Promise]:
        ((kind, inner),) = item["inner"].items()
        yield path, f"is a public {kind}"
        if kind == "module":
            yield from self.of_members(inner["items"], path)
        elif kind in ("struct", "variant"):
            yield from self.of_fields(item, inner["kind"], path)
        elif kind == "enum":
            yield from self.of_members(inner["variants"], path)
            if is_exhaustive(item):
                yield path, f"has only the variants {self.names(inner['variants'])}"
        elif kind == "trait":
            yield from self.of_trait(inner, path)
        elif kind == "function":
            yield from self.of_function(inner, path)
        else:
            yield path, f"has the type {self.spelt(inner)}"
        if kind in ("struct", "enum", "trait"):
            yield path, f"has the parameters {self.spelt(inner['generics'])}"
        if kind in ("struct", "enum"):
            yield from self.of_impls(inner["impls"], path)

    def of_members(self, numbers: list[int], path: str) -> Iterator[Promise]:
        for member in map(self.item, numbers):
            use = member["inner"].get("use")
            if use is None:
                yield from self.of_item(member, f"{path}::{member['name']}")
            elif use["is_glob"]:
                yield from self.of_item(self.item(use["id"]), path)
            else:
                yield from self.of_item(self.item(use["id"]), f"{path}::{use['name']}")

    def of_fields(self, item: Json, shape: Json, path: str) -> Iterator[Promise]:
        if isinstance(shape, str):
            fields, has_private = [], False
        elif "tuple" in shape:
            fields = [field for field in shape["tuple"] if field is not None]
            has_private = None in shape["tuple"]
        else:
            (named,) = shape.values()
            fields, has_private = named["fields"], named["has_stripped_fields"]
        yield from self.of_members(fields, path)
        if is_exhaustive(item) and not has_private:
            yield path, f"can be built from the fields {self.names(fields)}"

    def of_trait(self, trait: Json, path: str) -> Iterator[Promise]:
        yield from self.of_members(trait["items"], path)
        required = [n for n in trait["items"] if not has_default(self.item(n))]
        yield path, f"requires only {self.names(required)}"
        yield path, f"has the bounds {self.spelt(trait['bounds'])}"
        if trait["is_dyn_compatible"]:
            yield path, "can be used as `dyn`"

    def of_function(self, function: Json, path: str) -> Iterator[Promise]:
        header, signature = function["header"], function["sig"]
        inputs = [(name == "self", kind) for name, kind in signature["inputs"]]
        parts = [inputs, signature["output"], function["generics"]]
        yield path, f"has the signature {self.spelt(parts)}"
        yield path, f"has async={header['is_async']} and unsafe={header['is_unsafe']}"
        if header["is_const"]:
            yield path, "is const"

    def of_impls(self, numbers: list[int], path: str) -> Iterator[Promise]:
        for impl in (self.item(number)["inner"]["impl"] for number in numbers):
            trait = impl["trait"]
            if trait is None:
                yield from self.of_members(impl["items"], path)
            elif not (
                impl["blanket_impl"]
                or impl["is_negative"]
                or self.name_of(trait) in UNSTABLE_TRAITS
            ):
                parts = [trait["args"], impl["for"], impl["generics"]]
                yield path, f"implements {self.name_of(trait)} {self.spelt(parts)}"

    def names(self, numbers: list[int]) -> list[str]:
        return sorted(self.item(number)["name"] for number in numbers)

    def name_of(self, reference: Json) -> str:
        """A type's own name, which stays when it moves to another private module."""
        known = self.crate["paths"].get(str(reference["id"]))
        return str(known["path"][-1] if known else reference["path"].rpartition("::")[2])

    def spelt(self, part: Json) -> str:
        """A piece of a signature, without the numbers that rustdoc gives to items."""
        if isinstance(part, list | tuple):
            return f"[{', '.join(map(self.spelt, part))}]"
        if not isinstance(part, dict):
            return str(part)
        if "id" in part and "path" in part:
            return self.name_of(part) + (self.spelt(part["args"]) if part["args"] else "")
        # A constant's `const` and `value` are its value, which is no part of its type.
        kept = [key for key in part if part[key] and key not in ("const", "value")]
        return "{" + ", ".join(f"{key}: {self.spelt(part[key])}" for key in kept) + "}"


def is_exhaustive(item: Json) -> bool:
    return "non_exhaustive" not in item["attrs"]


def has_default(member: Json) -> bool:
    ((kind, inner),) = member["inner"].items()
    return bool(inner[{"function": "has_body", "assoc_const": "value", "assoc_type": "type"}[kind]])


def main(released: str, today: str) -> int:
    promised = Api(released).promises()
    broken = sorted(promised - Api(today).promises())
    for path, promise in broken:
        print(f"error: it is no longer true that {path} {promise}", file=sys.stderr)
    print(f"{len(promised) - len(broken)} of the {len(promised)} promises of the released API hold")
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
