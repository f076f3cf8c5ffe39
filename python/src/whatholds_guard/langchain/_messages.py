"""Reads and rewrites LangChain's messages."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolCall, ToolMessage

from .._conversation import Conversation
from .._history import Called, Entry, Returned, Said

# Our key in a message's `response_metadata`, which no provider is sent.
STAMP = "whatholds"


def called(call: ToolCall) -> Called:
    return Called(call["id"] or "", call["name"], call["args"])


def stamp_of(message: BaseMessage) -> dict[str, Any]:
    stamp: dict[str, Any] = message.response_metadata.get(STAMP, {})
    return stamp


def stamp(message: BaseMessage, **keys: Any) -> None:
    message.response_metadata = {**message.response_metadata, STAMP: stamp_of(message) | keys}


def read(
    conversation: Conversation,
    messages: list[BaseMessage],
    may_be_typed: Callable[[BaseMessage], bool] | None = None,
) -> None:
    """`may_be_typed` is given at a run's opening, and picks the messages that the caller sent."""
    conversation.read(entries(messages, may_be_typed), is_opening=may_be_typed is not None)
    for message in messages:
        if carried := stamp_of(message).get("carried"):
            conversation.carry(carried)
        # The stamp goes with the message, to a later run that has nothing else from this one.
        is_prompt = message.type in ("human", "system")
        if is_prompt and Said("user", message.text).digest in conversation.distrusted:
            stamp(message, trust="untrusted")


def entries(
    messages: Iterable[BaseMessage], may_be_typed: Callable[[BaseMessage], bool] | None
) -> Iterator[Entry]:
    for message in messages:
        if isinstance(message, AIMessage):
            yield Said("assistant", message.text)
            yield from map(called, message.tool_calls)
        elif isinstance(message, ToolMessage):
            yield Returned(message.tool_call_id, message.text, "refused" in stamp_of(message))
        else:
            is_marked = (
                "lc_source" in message.additional_kwargs
                or "untrusted"
                in (stamp_of(message).get("trust"), message.additional_kwargs.get("trust"))
                or message.type not in ("human", "system")
                or (may_be_typed is not None and not may_be_typed(message))
            )
            yield Said("system" if message.type == "system" else "user", message.text, is_marked)


def refusal(call: Called, text: str) -> ToolMessage:
    message = ToolMessage(text, tool_call_id=call.id, name=call.name, status="error")
    stamp(message, refused=True)
    return message


def is_text(block: Any) -> bool:
    return isinstance(block, str) or block.get("type") == "text"


def text_of(block: Any) -> str:
    return block if isinstance(block, str) else str(block.get("text", ""))


def with_text(block: Any, text: str) -> Any:
    return text if isinstance(block, str) else {**block, "text": text}


def rewrite(message: BaseMessage, change: Callable[[str], str], between: str = "") -> None:
    """A client joins the blocks of text, so they are judged as one."""
    if isinstance(message.content, str):
        message.content = change(message.content)
        return
    blocks = [block for block in message.content if is_text(block)]
    whole = between.join(map(text_of, blocks))
    changed = change(whole)
    if changed != whole:
        others = [block for block in message.content if not is_text(block)]
        place = next((at for at, block in enumerate(message.content) if is_text(block)), 0)
        message.content = [*others[:place], {"type": "text", "text": changed}, *others[place:]]
