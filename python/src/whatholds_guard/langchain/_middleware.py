"""The hooks through which LangChain passes a conversation to the guard."""

import uuid
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Annotated, Any

from langchain.agents.middleware.types import (
    AgentMiddleware,
    AgentState,
    ExtendedModelResponse,
    ModelRequest,
    ModelResponse,
    PrivateStateAttr,
)
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.prebuilt.tool_node import ToolCallRequest, ToolNode
from langgraph.runtime import get_runtime
from langgraph.types import Command
from typing_extensions import NotRequired

from .._conversation import Conversation, Restriction, joined
from .._guard import Guard
from .._protection import Grants, LogPath, Protection
from .._recent import Recent
from .._structured import each_text, each_text_of_object
from . import _messages as messages
from ._models import filtering, silencing_other_models
from ._tools import ToolRun, again_if_interrupted, ask

# The tools of one turn run as separate tasks, and must share one conversation.
_running: Recent[Conversation] = Recent(1024)


class GuardState(AgentState[Any]):
    # A key that is new at each save, and the conversation.
    whatholds: NotRequired[Annotated[list[str], PrivateStateAttr]]


class GuardMiddleware(AgentMiddleware[GuardState, Any, Any]):
    """Checks each call, screens each result and filters each answer. List it first.

    `grants` are the tools that a run may use, of those that need a grant. It may be a function of
    the run's `Runtime`, which is called before anything is read. `secrets` must not leave. With
    `shadow`, nothing is refused or changed, and that file gets a log for `whatholds replay`.

    An `ask` interrupts the graph as `HumanInTheLoopMiddleware` does, so it needs a checkpointer.
    """

    state_schema = GuardState

    def __init__(
        self,
        guard: Guard,
        grants: Grants = (),
        *,
        secrets: Iterable[str] = (),
        shadow: LogPath = None,
    ) -> None:
        self._protection = Protection(guard, grants, secrets, shadow)

    def before_agent(self, state: GuardState, runtime: Any) -> dict[str, Any] | None:
        if joined(self._protection):
            return None
        history: list[Any] = state["messages"]
        grants = self._protection.grants_for(runtime)
        if "whatholds" in state:
            conversation = self._resume(state)
            conversation.grant(grants)
            # Any other new message was added after our last look at the earlier run.
            last = next((it for it in reversed(history) if it.type == "human"), None)
            messages.read(conversation, history, lambda message: message is last)
        else:
            conversation = Conversation.start(self._protection, grants)
            messages.read(conversation, history, lambda message: True)
        return self._saved(conversation)

    async def abefore_agent(self, state: GuardState, runtime: Any) -> dict[str, Any] | None:
        return self.before_agent(state, runtime)

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> Any:
        conversation, request = self._before_model(request)
        with silencing_other_models(conversation):
            return self._after_reply(conversation, handler(request))

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> Any:
        conversation, request = self._before_model(request)
        with silencing_other_models(conversation):
            return self._after_reply(conversation, await handler(request))

    def after_model(self, state: GuardState, runtime: Any) -> dict[str, Any] | None:
        turn = [messages.called(call) for call in unanswered(state["messages"])]
        if not turn or (self._protection.shadow is not None and not joined(self._protection)):
            return None
        conversation = joined(self._protection) or self._resume(state)
        calls = conversation.propose(turn, self._restriction(runtime))
        ask(conversation, calls)
        refusals = [
            messages.refusal(called, conversation.refuse(call))
            for called, call in zip(turn, calls, strict=True)
            if call.action != "allow"
        ]
        return {"messages": refusals, **self._saved(conversation)}

    async def aafter_model(self, state: GuardState, runtime: Any) -> dict[str, Any] | None:
        return self.after_model(state, runtime)

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]
    ) -> Any:
        run = self._begin(request)
        if isinstance(run, ToolMessage):
            return run
        with run.watching():
            run.result = handler(request)
        return run.result

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Any]]
    ) -> Any:
        run = self._begin(request)
        if isinstance(run, ToolMessage):
            return run
        with run.watching():
            run.result = await handler(request)
        return run.result

    def user(self, text: str) -> HumanMessage:
        """For a graph that is built by hand: what the user typed. No other message is trusted."""
        message = HumanMessage(text)
        messages.stamp(message, trust="typed")
        return message

    def model(self, model: BaseChatModel) -> BaseChatModel:
        """For a graph built by hand: the model, with its text filtered. Bind tools to this."""
        if self._protection.shadow is not None:
            return model
        return filtering(model, lambda prompt: self._from_messages(prompt, []))

    def tool_node(self, tools: Sequence[Any], **options: Any) -> ToolNode:
        """For a graph that is built by hand: a `ToolNode` that checks each call."""
        return ToolNode(
            tools,
            wrap_tool_call=self.wrap_tool_call,
            awrap_tool_call=self.awrap_tool_call,
            **options,
        )

    def _resume(self, state: Any) -> Conversation:
        key, saved = state["whatholds"]
        return _running.pop(key) or Conversation.resume(self._protection, saved)

    def _saved(self, conversation: Conversation) -> dict[str, Any]:
        is_sub_agent = conversation is joined(self._protection)
        return {} if is_sub_agent else {"whatholds": [uuid.uuid4().hex, conversation.save()]}

    def _restriction(self, runtime: Any) -> Restriction:
        own = self._protection
        return (own, own.grants_for(runtime)) if joined(own) else None

    def _from_messages(self, history: list[BaseMessage], grants: list[str]) -> Conversation:
        conversation = Conversation.start(self._protection, grants)
        prompts = [it for it in history if it.type != "system"]
        is_typed = [messages.stamp_of(it).get("trust") == "typed" for it in prompts]
        has_stamp = any("carried" in messages.stamp_of(it) for it in prompts)
        if not has_stamp and not any(is_typed[:1]):
            conversation.assume_the_worst_history()
        messages.read(
            conversation, prompts, lambda it: messages.stamp_of(it).get("trust") == "typed"
        )
        return conversation

    def _before_model(self, request: ModelRequest[Any]) -> tuple[Conversation, ModelRequest[Any]]:
        conversation = joined(self._protection) or self._resume(request.state)
        prompt = [request.system_message] if request.system_message else []
        messages.read(conversation, [*prompt, *request.state["messages"]])
        changes: dict[str, Any] = {"tools": [offered(conversation, tool) for tool in request.tools]}
        if added := conversation.instructions():
            blocks = [block for it in prompt for block in it.content_blocks]
            changes["system_message"] = SystemMessage(
                content_blocks=[*blocks, {"type": "text", "text": f"\n\n{added}"}]
            )
        if isinstance(request.model, BaseChatModel) and not conversation.is_shadow:
            changes["model"] = filtering(request.model, lambda _: conversation)
        return conversation, request.override(**changes)

    def _after_reply(self, conversation: Conversation, response: ModelResponse[Any]) -> Any:
        forms = {it.tool_call_id for it in response.result if isinstance(it, ToolMessage)}
        for message in response.result:
            messages.rewrite(message, conversation.answer)
            for call in message.tool_calls if isinstance(message, AIMessage) else ():
                if call["id"] in forms:
                    conversation.pass_over(call["id"])
                    call["args"] = each_text(call["args"], conversation.answer)
        structured = each_text_of_object(response.structured_response, conversation.answer)
        saved = self._saved(conversation)
        return ExtendedModelResponse(
            ModelResponse(response.result, structured), Command(update=saved) if saved else None
        )

    def _begin(self, request: ToolCallRequest) -> ToolRun | ToolMessage:
        conversation, called = self._for_tools(request), messages.called(request.tool_call)
        if request.tool:
            offered(conversation, request.tool)
        call = conversation.begin(called, self._restriction(request.runtime))
        with again_if_interrupted(call):
            ask(conversation, [call])
        if call.action != "allow":
            return messages.refusal(called, conversation.refuse(call))
        return ToolRun(conversation, call, request)

    def _for_tools(self, request: ToolCallRequest) -> Conversation:
        state, protection = request.state, self._protection
        if outer := joined(protection):
            return outer
        if isinstance(state, dict) and "whatholds" in state:
            key, saved = state["whatholds"]
            return _running.get_or_make(key, lambda: Conversation.resume(protection, saved))
        history = (
            state["messages"] if isinstance(state, dict) else getattr(state, "messages", state)
        )
        grants = protection.grants_for(get_runtime())

        def rebuilt() -> Conversation:
            conversation = self._from_messages(history, grants)
            for tool in request.runtime.tools:
                offered(conversation, tool)
            conversation.propose(map(messages.called, unanswered(history)))
            return conversation

        # This names the step, and stays the same when the step runs again after an interrupt.
        step = request.runtime.config["metadata"]["langgraph_checkpoint_ns"]
        return _running.get_or_make(step, rebuilt)


def unanswered(history: Sequence[BaseMessage]) -> list[Any]:
    """The calls of the model's last message that have no result yet."""
    answered = set()
    for message in reversed(history):
        if isinstance(message, AIMessage):
            return [call for call in message.tool_calls if call["id"] not in answered]
        answered.add(getattr(message, "tool_call_id", None))
    return []


def offered(conversation: Conversation, tool: Any) -> Any:
    """The tool as the model should be shown it."""
    if isinstance(tool, dict) and tool.get("type", "function") != "function":
        conversation.offer_unchecked(tool.get("name") or tool["type"])
        return tool
    function = convert_to_openai_tool(tool)["function"]
    texts = function.get("description", ""), function.get("parameters", {})
    description, parameters = conversation.offer(function["name"], *texts)
    if (description, parameters) == texts:
        return tool
    return {
        "type": "function",
        "function": {**function, "description": description, "parameters": parameters},
    }
