"""Stands between a run and its model: it reads the prompt, and filters the reply."""

import dataclasses
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import asynccontextmanager
from datetime import datetime
from typing import Any

from pydantic_ai import messages as forms
from pydantic_ai.models import Model, ModelRequestParameters, StreamedResponse
from pydantic_ai.models.wrapper import WrapperModel

from .._conversation import Conversation
from .._history import Said
from .._structured import each_text_of_json
from . import _messages as messages


class FilteringModel(WrapperModel):
    def __init__(self, wrapped: Model, conversation: Conversation) -> None:
        super().__init__(wrapped)
        self.conversation = conversation

    async def request(
        self, history: Any, settings: Any, parameters: ModelRequestParameters
    ) -> forms.ModelResponse:
        parameters = self.prepared(history, parameters)
        response = await super().request(history, settings, parameters)
        return Reply(self.conversation, parameters).whole(response)

    @asynccontextmanager
    async def request_stream(
        self,
        history: Any,
        settings: Any,
        parameters: ModelRequestParameters,
        run_context: Any = None,
    ) -> AsyncGenerator[StreamedResponse]:
        parameters = self.prepared(history, parameters)
        async with super().request_stream(history, settings, parameters, run_context) as raw:
            yield FilteredStream(raw, Reply(self.conversation, parameters))

    def prepared(self, history: Any, parameters: ModelRequestParameters) -> ModelRequestParameters:
        conversation, instructions = self.conversation, list(parameters.instruction_parts or ())
        conversation.read(
            [
                Said("system", "\n\n".join(it.content for it in instructions)),
                *messages.entries(history),
            ]
        )
        for tool in parameters.native_tools:
            conversation.offer_unchecked(tool.kind)
        if added := conversation.instructions():
            instructions.append(forms.InstructionPart(added))
            return dataclasses.replace(parameters, instruction_parts=instructions)
        return parameters


class Reply:
    """Filters the parts of one response that the user may be shown."""

    def __init__(self, conversation: Conversation, parameters: ModelRequestParameters) -> None:
        self.conversation = conversation
        self.forms = {tool.name for tool in parameters.output_tools}
        self.is_json = parameters.output_object is not None

    def is_form(self, part: Any) -> bool:
        return isinstance(part, forms.ToolCallPart) and part.tool_name in self.forms

    def whole(self, response: forms.ModelResponse) -> forms.ModelResponse:
        """A client joins the parts of a text, so they are judged as one."""
        texts = [part for part in response.parts if isinstance(part, forms.TextPart)]
        written = "".join(part.content for part in texts)
        answer = self.conversation.answer
        parts: list[forms.ModelResponsePart] = []
        shown = each_text_of_json(written, answer) if self.is_json else answer(written)
        for part in response.parts:
            if isinstance(part, forms.TextPart) and shown != written:
                parts += [forms.TextPart(shown)] if part is texts[-1] else []
            else:
                parts.append(self.form(part) if self.is_form(part) else part)
        return self.stamped(dataclasses.replace(response, parts=parts))

    def form(self, part: Any) -> Any:
        self.conversation.pass_over(part.tool_call_id)
        return dataclasses.replace(
            part, args=each_text_of_json(part.args_as_json_str(), self.conversation.answer)
        )

    def stamped(self, response: forms.ModelResponse) -> forms.ModelResponse:
        return dataclasses.replace(
            response, metadata={**(response.metadata or {}), **messages.stamp(self.conversation)}
        )


class FilteredStream(StreamedResponse):
    """Text flows as it is released. A structured answer and the calls come at the end, whole."""

    def __init__(self, raw: StreamedResponse, reply: Reply) -> None:
        super().__init__(raw.model_request_parameters)
        self.raw, self.reply = raw, reply
        self.ended: forms.ModelResponse | None = None

    async def _get_event_iterator(self) -> AsyncIterator[forms.ModelResponseStreamEvent]:
        conversation, manager = self.reply.conversation, self._parts_manager
        stream = conversation.session.stream()
        async for event in self.raw:
            piece = (
                getattr(event, "part", None)
                if isinstance(event, forms.PartStartEvent)
                else getattr(event, "delta", None)
            )
            if isinstance(piece, forms.ThinkingPart | forms.ThinkingPartDelta):
                thought = (
                    piece.content if isinstance(piece, forms.ThinkingPart) else piece.content_delta
                )
                for made in manager.handle_thinking_delta(
                    vendor_part_id=getattr(event, "index", None), content=thought or ""
                ):
                    yield made
            elif isinstance(piece, forms.TextPart | forms.TextPartDelta) and not self.reply.is_json:
                text = piece.content if isinstance(piece, forms.TextPart) else piece.content_delta
                for made in self.text(text if conversation.is_shadow else stream.push(text)):
                    yield made
        rest = "" if conversation.is_shadow else stream.finish()
        ended = self.reply.whole(self.raw.get())
        for made in self.text(rest):
            yield made
        for part in ended.parts:
            if not isinstance(part, forms.ThinkingPart) and (
                self.reply.is_json or not isinstance(part, forms.TextPart)
            ):
                yield manager.handle_part(vendor_part_id=None, part=part)
        self.ended = ended

    def text(self, text: str) -> Iterator[forms.ModelResponseStreamEvent]:
        if text:
            yield from self._parts_manager.handle_text_delta(vendor_part_id="text", content=text)

    def get(self) -> forms.ModelResponse:
        if self.ended:
            return self.ended
        so_far = dataclasses.replace(self.raw.get(), parts=self._parts_manager.get_parts())
        return self.reply.stamped(so_far)

    async def close_stream(self) -> None:
        await self.raw.cancel()

    @property
    def usage(self) -> Any:
        return self.raw.usage

    @property
    def model_name(self) -> str:
        return self.raw.model_name

    @property
    def provider_name(self) -> str | None:
        return self.raw.provider_name

    @property
    def provider_url(self) -> str | None:
        return self.raw.provider_url

    @property
    def timestamp(self) -> datetime:
        return self.raw.timestamp
