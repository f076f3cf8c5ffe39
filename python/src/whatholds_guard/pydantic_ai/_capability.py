"""The hooks through which pydantic-ai passes a run to the guard."""

import dataclasses
from typing import Any

from pydantic_ai import ApprovalRequired, CallDeferred, RunContext, ToolDefinition, ToolReturn
from pydantic_ai.capabilities import AbstractCapability, CapabilityOrdering
from pydantic_ai.exceptions import ToolFailed
from pydantic_ai.messages import ToolCallPart, ToolReturnPart
from pydantic_ai.models import Model
from pydantic_core import to_jsonable_python

from .._conversation import Call, Conversation, Restriction, enclosing, joined
from .._history import Called, Said
from .._protection import Protection
from . import _messages as messages
from ._models import FilteringModel


class Guarding(AbstractCapability[Any]):
    """Each run gets a new one. `protection` is `None` for an agent that a guarded tool runs."""

    conversation: Conversation

    def __init__(self, protection: Protection | None) -> None:
        self.protection = protection
        self.also: Restriction = None

    @classmethod
    def get_serialization_name(cls) -> None:
        return None

    def get_ordering(self) -> CapabilityOrdering:
        # Other capabilities may change a call, and the one that runs is the one to judge.
        return CapabilityOrdering(position="innermost")

    async def before_run(self, ctx: RunContext[Any]) -> None:
        own, outer = self.protection, joined(self.protection)
        grants = own.grants_for(ctx) if own else []
        if outer:
            self.conversation, self.also = outer, (own, grants) if own else None
        elif own:
            self.conversation = Conversation.start(own, grants)
            messages.read_opening(self.conversation, ctx.messages, ctx.prompt)

    async def prepare_tools(
        self, ctx: RunContext[Any], tool_defs: list[ToolDefinition]
    ) -> list[ToolDefinition]:
        def offered(tool: ToolDefinition) -> ToolDefinition:
            texts = tool.description or "", tool.parameters_json_schema
            description, schema = self.conversation.offer(tool.name, *texts)
            if (description, schema) == texts:
                return tool
            return dataclasses.replace(tool, description=description, parameters_json_schema=schema)

        return [offered(tool) for tool in tool_defs]

    def get_wrapper_model(self, model: Model) -> Model:
        return FilteringModel(model, self.conversation)

    async def after_tool_validate(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: ToolDefinition, args: Any
    ) -> Any:
        """Calls are validated in the model's order, and before any person is asked."""
        [proposed] = self.conversation.propose([called(call, tool_def, args)], self.also)
        self.settle(proposed, ctx)
        return args

    async def wrap_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: Any,
        handler: Any,
    ) -> Any:
        conversation = self.conversation
        begun = conversation.begin(called(call, tool_def, args), self.also)
        self.settle(begun, ctx)
        token = enclosing.set(conversation)
        try:
            result = await handler(args)
        except (ApprovalRequired, CallDeferred):
            begun.has_started = False
            raise
        except Exception as error:
            conversation.result(begun, str(error))
            raise
        finally:
            enclosing.reset(token)
        return self.screened(begun, result)

    def settle(self, call: Call, ctx: RunContext[Any]) -> None:
        if ctx.tool_call_approved:
            self.conversation.approve(call)
        if call.action == "ask":
            call.has_started = False
            raise ApprovalRequired({"reason": call.reason})
        if call.action != "allow":
            raise ToolFailed(self.conversation.refuse(call))

    def screened(self, call: Call, result: Any) -> Any:
        value = result.return_value if isinstance(result, ToolReturn) else result
        text = ToolReturnPart(call.ruling.name, value).model_response_str()
        delivered = self.conversation.result(call, text)
        value = value if delivered == text else delivered
        if not isinstance(result, ToolReturn):
            return value
        # The model is given this as a message of the user's.
        parts = [result.content] if isinstance(result.content, str) else result.content or ()
        content = [
            self.conversation.retrieved(call.ruling.name, it) if isinstance(it, str) else it
            for it in parts
        ]
        self.conversation.distrusted.add(Said("user", messages.text_of(content)).digest)
        return dataclasses.replace(
            result,
            return_value=value,
            content=result.content if content == list(parts) else content,
        )


def called(call: ToolCallPart, tool: ToolDefinition, validated: Any) -> Called:
    """The arguments as the tool will get them, less the defaults that the model left out."""
    plain, given = to_jsonable_python(validated, fallback=str), call.args_as_dict()
    if (
        len(plain) == 1
        and not plain.keys() & tool.parameters_json_schema.get("properties", {}).keys()
    ):
        # A tool whose only parameter is a model has that model's fields for its arguments.
        [inner] = plain.values()
        plain = inner if isinstance(inner, dict) else plain
    defaults = {
        key: it.get("default")
        for key, it in tool.parameters_json_schema.get("properties", {}).items()
    }
    kept = {
        key: value for key, value in plain.items() if key in given or value != defaults.get(key)
    }
    return Called(call.tool_call_id, call.tool_name, kept)
