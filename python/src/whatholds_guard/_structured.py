"""The texts inside a structured value. Each framework brings pydantic with it."""

import json
from collections.abc import Callable
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

Rewrite = Callable[[str], str]


def each_text(value: Any, rewrite: Rewrite) -> Any:
    """Rewrites each string in plain JSON data, keys included."""
    if isinstance(value, str):
        return rewrite(value)
    if isinstance(value, dict):
        return {each_text(key, rewrite): each_text(inner, rewrite) for key, inner in value.items()}
    return [each_text(inner, rewrite) for inner in value] if isinstance(value, list) else value


def each_text_of_object(value: Any, rewrite: Rewrite) -> Any:
    """The same for a model or a dataclass. One that no longer fits its type raises."""
    plain = to_jsonable_python(value, by_alias=True, fallback=str)
    rewritten = each_text(plain, rewrite)
    return value if rewritten == plain else TypeAdapter(type(value)).validate_python(rewritten)


def each_text_of_json(text: str, rewrite: Rewrite) -> str:
    """The same for JSON as a model wrote it, in which any character may be spelt as an escape."""
    start, end = text.find("{"), text.rfind("}") + 1
    try:
        value = json.loads(text[start:end])
    except (ValueError, RecursionError):
        # A lenient parser may still read it, so it must hold no escape that we have not read.
        return rewrite(text.replace("\\", ""))
    # It is always written afresh, which drops a repeated key and any text around it.
    return json.dumps(each_text(value, rewrite), ensure_ascii=False)
