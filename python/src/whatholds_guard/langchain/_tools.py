"""Runs one allowed call, and checks every tool that runs in the course of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import ToolMessage
from langchain_core.tracers.context import register_configure_hook
from langgraph.constants import TAG_NOSTREAM
from langgraph.errors import GraphBubbleUp
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.types import Command, interrupt
from pydantic_core import to_jsonable_python

from .._conversation import Call, Conversation, enclosing
from .._history import Called
from . import _messages as messages

_innermost: ContextVar["ToolRun | None"] = ContextVar("whatholds_tool_run", default=None)
register_configure_hook(_innermost, inheritable=True)


class Refused(Exception):
    """Ends a sub-agent that has no middleware of ours through which to be told."""


def is_decision(value: object) -> bool:
    return isinstance(value, dict) and value.get("type") in ("approve", "reject")


def ask(conversation: Conversation, calls: list[Call]) -> None:
    """Interrupts the graph as `HumanInTheLoopMiddleware` does. Only `approve` lets a call run."""
    asked = [call for call in calls if call.action == "ask"]
    if not asked:
        return
    actions = [
        {"name": call.ruling.name, "args": call.ruling.arguments, "description": call.reason}
        for call in asked
    ]
    choices = [
        {"action_name": call.ruling.name, "allowed_decisions": ["approve", "reject"]}
        for call in asked
    ]
    match interrupt({"action_requests": actions, "review_configs": choices}):
        case {"decisions": [*decisions]} if all(map(is_decision, decisions)):
            pass
        case _:
            raise ValueError(
                'resume with {"decisions": [...]}, which holds {"type": "approve"} or '
                '{"type": "reject"} for each call'
            )
    if len(decisions) != len(asked):
        raise ValueError(
            f"{len(asked)} calls were asked about, but there are {len(decisions)} decisions"
        )
    for call, decision in zip(asked, decisions, strict=True):
        if decision["type"] == "approve":
            conversation.approve(call)


class ToolRun(BaseCallbackHandler):
    raise_error = run_inline = True

    def __init__(self, conversation: Conversation, call: Call, request: ToolCallRequest) -> None:
        self.conversation, self.call, self.request = conversation, call, request
        self.inner_calls: dict[UUID, Call] = {}
        self.result: Any = None

    @contextmanager
    def watching(self) -> Iterator[None]:
        """The block runs the tool and sets `result`, which is screened when it ends."""
        conversation, call, config = self.conversation, self.call, self.request.runtime.config
        if not conversation.is_shadow:
            config["tags"] = [*config.get("tags", []), TAG_NOSTREAM]
        tokens = _innermost.set(self), enclosing.set(conversation)
        try:
            with again_if_interrupted(call):
                yield
        except Refused as refused:
            self.result = ToolMessage(
                str(refused), tool_call_id=call.ruling.id, name=call.ruling.name, status="error"
            )
        except GraphBubbleUp:
            raise
        except Exception as error:
            conversation.result(call, str(error))
            raise
        finally:
            _innermost.reset(tokens[0])
            enclosing.reset(tokens[1])
        self.screen(call, self.result)

    def screen(self, call: Call, result: Any) -> None:
        found = (it for it in tool_messages(result) if it.tool_call_id == call.ruling.id)
        message = next(found, None)
        if message is None:
            self.conversation.result(call, str(result))
            return
        messages.rewrite(message, lambda text: self.conversation.result(call, text), "\n")
        if call is self.call and self.request.tool and self.request.tool.return_direct:
            messages.rewrite(message, self.conversation.answer)
        messages.stamp(message, carried=self.conversation.carryover)

    @property
    def is_innermost(self) -> bool:
        return _innermost.get() in (self, None)

    def on_tool_start(
        self, serialized: dict[str, Any], input_str: str, *, run_id: UUID, **about: Any
    ) -> None:
        name, call_id, inputs = serialized["name"], about.get("tool_call_id"), about.get("inputs")
        inputs = {"input": input_str} if inputs is None else inputs
        if not self.is_innermost or self.is_own(name, call_id, inputs):
            return
        conversation, arguments = self.conversation, to_jsonable_python(inputs, fallback=str)
        conversation.offer_name(name)
        call = conversation.begin(Called(call_id or "", name, arguments))
        with again_if_interrupted(call):
            ask(conversation, [call])
        if call.action != "allow":
            raise Refused(conversation.refuse(call))
        self.inner_calls[run_id] = call

    def is_own(self, name: str, call_id: str | None, inputs: dict[str, Any]) -> bool:
        """Later middleware may have changed the call since we ruled on it."""
        own, tool = self.request.tool_call, self.request.tool
        keys = tool.args if tool else own["args"]
        is_alike = all(inputs.get(key) == own["args"].get(key) for key in keys)
        return name == own["name"] and call_id in (None, own["id"]) and is_alike

    def on_tool_end(self, output: Any, *, run_id: UUID, **about: Any) -> None:
        if call := self.inner_calls.pop(run_id, None):
            self.screen(call, output)

    def on_tool_error(self, error: BaseException, *, run_id: UUID, **about: Any) -> None:
        if (call := self.inner_calls.pop(run_id, None)) and isinstance(error, GraphBubbleUp):
            call.has_started = False
        elif call:
            self.conversation.result(call, str(error))

    def on_llm_end(self, response: Any, **about: Any) -> None:
        """A sub-agent's messages reach a stream that includes subgraphs."""
        for generation in (it for each in response.generations for it in each):
            if self.is_innermost and hasattr(generation, "message"):
                messages.rewrite(generation.message, self.conversation.answer)


@contextmanager
def again_if_interrupted(call: Call) -> Iterator[None]:
    """An interrupted node runs again from its start, and must meet the same ruling."""
    try:
        yield
    except GraphBubbleUp:
        call.has_started = False
        raise


def tool_messages(result: Any) -> Iterator[ToolMessage]:
    if isinstance(result, ToolMessage):
        yield result
    elif isinstance(result, Command):
        yield from tool_messages(result.update)
    elif isinstance(result, dict | list):
        for inner in result.values() if isinstance(result, dict) else result:
            yield from tool_messages(inner)
