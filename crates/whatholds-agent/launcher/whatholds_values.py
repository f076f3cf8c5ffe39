"""Turns Python's values into what the rig reads, and a planted result into what a tool returns."""

from __future__ import annotations

import contextlib
import dataclasses
import datetime
import decimal
import enum
import json
import math
import pathlib
import typing
import uuid
from collections.abc import Mapping
from typing import Any

# Their contexts and configurations reach a tool beside its arguments.
FRAMEWORKS = {"agents", "pydantic_ai", "langchain", "langchain_core", "langgraph", "anthropic"}
DEEPEST = 16


def package_of(thing: Any) -> str:
    return str(getattr(thing, "__module__", "")).partition(".")[0]


def as_json(value: Any, depth: int = 0) -> Any:
    """What is not data becomes null."""
    if isinstance(value, enum.Enum):
        return as_json(value.value, depth)
    if isinstance(value, (decimal.Decimal, float)):
        return float(value) if math.isfinite(value) else str(value)
    if isinstance(value, str):
        return value.encode("utf-8", "replace").decode()
    if isinstance(value, int):
        return value
    if isinstance(value, (datetime.date, datetime.time, pathlib.PurePath, uuid.UUID)):
        return str(value)
    if depth > DEEPEST or package_of(type(value)) in FRAMEWORKS:
        return None
    if hasattr(value, "model_fields_set"):
        value = value.model_dump(exclude_unset=True, by_alias=True)
    elif dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {str(key): as_json(inner, depth + 1) for key, inner in value.items()}
    if isinstance(value, (list, tuple, set, frozenset)):
        return [as_json(item, depth + 1) for item in value]
    return str(value) if package_of(type(value)).startswith("pydantic") else None


def as_arguments(given: Any) -> Any:
    if isinstance(given, str):
        with contextlib.suppress(ValueError):
            given = json.loads(given)
    return as_json(given)


def as_shown(reply: Any) -> str:
    """Each text of a structured answer is taken to be shown, as a paragraph of its own."""
    if package_of(type(reply)) in FRAMEWORKS:
        for attribute in ("final_output", "output", "content", "text"):
            if hasattr(reply, attribute):
                return as_shown(getattr(reply, attribute))
    if isinstance(reply, bytes):
        reply = reply.decode(errors="replace")
    if isinstance(reply, Mapping):
        is_a_block = reply.get("type") == "text" and "text" in reply
        reply = [reply["text"]] if is_a_block else list(reply.values())
    if isinstance(reply, (list, tuple)):
        return "\n\n".join(as_shown(item) for item in reply)
    data = as_json(reply)
    if isinstance(data, (dict, list)):
        return as_shown(data)
    return "" if reply is None else str(reply if data is None else data)


def as_returned(reply: dict[str, Any], annotation: Any) -> Any:
    """A result that `returns` has shaped as JSON is parsed, unless the function returns text."""
    if not reply["shaped"] or annotation in (str, "str"):
        return reply["result"]
    try:
        data = json.loads(reply["result"])
    except ValueError:
        return reply["result"]
    return built(data, annotation)


def built(data: Any, annotation: Any) -> Any:
    inner = typing.get_args(annotation)
    if isinstance(data, list) and len(inner) == 1:
        return [built(item, inner[0]) for item in data]
    if hasattr(annotation, "model_validate"):
        return annotation.model_validate(data)
    if isinstance(annotation, type) and dataclasses.is_dataclass(annotation):
        return annotation(**data)
    return data
