"""Reads pydantic-ai's messages."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic_ai import messages as forms

from .._conversation import Conversation
from .._history import Called, Entry, Returned, Said

# Our key in a response's `metadata`, which goes with the history to a later run.
STAMP = "whatholds"


def text_of(content: Any) -> str:
    parts = [content] if isinstance(content, str) else content or ()
    texts = (it.content if isinstance(it, forms.TextContent) else it for it in parts)
    return "\n".join(text for text in texts if isinstance(text, str))


def stamp(conversation: Conversation) -> dict[str, Any]:
    return {
        STAMP: {"carried": conversation.carryover, "distrusted": sorted(conversation.distrusted)}
    }


def read_opening(
    conversation: Conversation, history: Sequence[forms.ModelMessage], prompt: Any
) -> None:
    stamps = [(message.metadata or {}).get(STAMP) for message in history]
    for found in filter(None, stamps):
        conversation.distrusted.update(found["distrusted"])
    conversation.read([*entries(history), Said("user", text_of(prompt))], is_opening=True)
    for found in filter(None, stamps):
        conversation.carry(found["carried"])


def entries(history: Sequence[forms.ModelMessage]) -> Iterator[Entry]:
    for part in (part for message in history for part in message.parts):
        if isinstance(part, forms.SystemPromptPart):
            yield Said("system", part.content)
        elif isinstance(part, forms.UserPromptPart):
            yield Said("user", text_of(part.content))
        elif isinstance(part, forms.TextPart):
            yield Said("assistant", part.content)
        elif isinstance(part, forms.ToolCallPart):
            yield Called(part.tool_call_id, part.tool_name, part.args or {})
        elif isinstance(part, forms.ToolReturnPart):
            yield Returned(
                part.tool_call_id,
                part.model_response_str(),
                part.outcome in ("denied", "skipped", "retried"),
            )
        elif isinstance(part, forms.RetryPromptPart) and part.tool_name:
            yield Returned(part.tool_call_id, "", was_refused=True)
