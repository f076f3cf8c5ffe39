"""Stands between a run and its model: it reads the prompt, and filters and rules on the reply."""

import inspect
from collections.abc import AsyncIterator
from typing import Any

from agents import FunctionTool, Model
from openai.types.responses import ResponseTextDeltaEvent

from .._history import Called, Said
from .._structured import each_text_of_json
from ._runs import Run, continued, current, waiting
from ._tools import ask_about, is_checked

REQUEST = inspect.signature(Model.get_response)


class FilteringModel:
    """It passes for the model that it wraps, since the SDK goes by a model's class."""

    def __init__(self, model: Model) -> None:
        self._model = model

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        return type(self._model)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    async def get_response(self, *given: Any, **named: Any) -> Any:
        turn = Turn(given, named)
        response = await self._model.get_response(**turn.request)
        turn.conclude(response.output, response.response_id)
        return response

    async def stream_response(self, *given: Any, **named: Any) -> AsyncIterator[Any]:
        turn = Turn(given, named)
        async for event in self._model.stream_response(**turn.request):
            for made in turn.events_for(event):
                yield made


class Turn:
    def __init__(self, given: Any, named: Any) -> None:
        found = current.get()
        run = found() if found else None
        if run is None:
            raise RuntimeError("whatholds-guard does not fit this release of the Agents SDK")
        self.run: Run = run
        self.request = dict(REQUEST.bind(None, *given, **named).arguments)
        del self.request["self"]
        request = self.request
        run.read(request["input"], request["previous_response_id"] or request["conversation_id"])
        self.conversation = conversation = run.conversation
        conversation.read([Said("system", request["system_instructions"] or "")])
        if added := conversation.instructions():
            request["system_instructions"] = (
                f"{request['system_instructions'] or ''}\n\n{added}".strip()
            )
        self.is_structured = not (
            request["output_schema"] is None or request["output_schema"].is_plain_text()
        )
        self.stream = conversation.session.stream()
        # The pieces of text so far, and the last delta.
        self.written: list[str] = []
        self.last_delta: Any = None
        self.held: list[Any] = []

    def filtered(self, text: str) -> str:
        answer = self.conversation.answer
        return each_text_of_json(text, answer) if self.is_structured else answer(text)

    def conclude(self, output: list[Any], response_id: str | None) -> None:
        self.filter_parts([part for item in output for part in parts_of(item)])
        run, conversation, request = self.run, self.conversation, self.request
        tools = {it.name: it for it in request["tools"] if isinstance(it, FunctionTool)}
        turn = [
            Called(it.call_id, it.name, it.arguments) for it in output if it.type == "function_call"
        ]
        for called in turn:
            if any(called.name == handoff.tool_name for handoff in request["handoffs"]):
                conversation.pass_over(called.id)
        checked = [it for it in turn if it.name in tools and is_checked(tools[it.name], run)]
        calls = conversation.propose(checked, run.also)
        for name, tool in tools.items():
            ask_about(tool, [call for call in calls if call.ruling.name == name])
        for called in (it for it in turn if it.name in tools):
            if tools[called.name].needs_approval or tools[called.name]._is_agent_tool:
                waiting.put(called, conversation)
        for key in filter(None, [] if run.is_nested else [response_id, request["conversation_id"]]):
            continued.put(key, conversation)

    def filter_parts(self, parts: list[Any]) -> None:
        """A client joins the parts of a reply, so they are judged as one."""
        whole = "".join(getattr(part, field_of(part)) for part in parts)
        changed = self.filtered(whole)
        for part in parts if changed != whole else ():
            setattr(part, field_of(part), changed if part is parts[-1] else "")
            if part.type == "output_text":
                part.annotations, part.logprobs = [], None

    def events_for(self, event: Any) -> list[Any]:
        """Text flows as it is released. An event that repeats it waits for the end of the reply."""
        is_last = event.type in ("response.completed", "response.incomplete", "response.failed")
        if self.conversation.is_shadow and not is_last:
            return [event]
        if event.type in ("response.output_text.delta", "response.refusal.delta"):
            self.last_delta = event
            self.written.append(event.delta)
            return [] if self.is_structured else self.deltas(self.stream.push(event.delta))
        if is_last:
            return self.last_events(event)
        if self.held or any(getattr(it, field_of(it)) for it in texts_in(event)):
            self.held.append(event)
            return []
        return [event]

    def deltas(self, text: str) -> list[Any]:
        changes = (
            {"delta": text, "logprobs": []}
            if isinstance(self.last_delta, ResponseTextDeltaEvent)
            else {"delta": text}
        )
        return [self.last_delta.model_copy(update=changes)] if text else []

    def last_events(self, last: Any) -> list[Any]:
        rest = self.filtered("".join(self.written)) if self.is_structured else self.stream.finish()
        output = last.response.output or [
            it.item for it in self.held if it.type == "response.output_item.done"
        ]
        self.conclude(output, last.response.id)
        for part in (it for event in self.held for it in texts_in(event)):
            self.filter_parts([part])
        return [*self.deltas(rest), *self.held, last]


def parts_of(item: Any) -> list[Any]:
    return list(item.content or ()) if getattr(item, "type", None) == "message" else []


def field_of(part: Any) -> str:
    return "refusal" if "refusal" in part.type else "text"


def texts_in(event: Any) -> list[Any]:
    """The objects in an event that hold some of the answer."""
    if event.type in ("response.output_text.done", "response.refusal.done"):
        return [event]
    part = getattr(event, "part", None)
    if getattr(part, "type", None) in ("output_text", "refusal"):
        return [part]
    items = [
        getattr(event, "item", None),
        *(getattr(getattr(event, "response", None), "output", None) or ()),
    ]
    return [part for item in items for part in parts_of(item)]
