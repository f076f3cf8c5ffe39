"""Copies of an agent's tools that ask the guard before they run."""

import copy
import inspect
from contextvars import ContextVar
from typing import Any

from agents import (
    FunctionTool,
    ItemHelpers,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrail,
    ToolOutputGuardrail,
)

from .._conversation import Call, enclosing
from .._history import Called
from ._runs import Run, delegated, text_of, waiting

# The carryover when the call of this task began.
began_with: ContextVar[str | None] = ContextVar("whatholds_carryover", default=None)

# These only find or call the agent's other tools.
INDIRECT_TOOLS = ("ToolSearchTool", "ProgrammaticToolCallingTool")


def is_checked(tool: FunctionTool, run: Run) -> bool:
    """A sub-agent's own calls are checked, so the policy need not list the tool that starts it."""
    return not tool._is_agent_tool or run.conversation.protection.guard._native.lists(tool.name)


def guarded(tool: Any, run: Run) -> Any:
    if not isinstance(tool, FunctionTool):
        if type(tool).__name__ not in INDIRECT_TOOLS:
            run.conversation.offer_unchecked(tool.name)
        return tool
    made = copy.copy(tool)
    made.description, made.params_json_schema = run.conversation.offer(
        tool.name, tool.description, tool.params_json_schema
    )
    checks = Checks(tool)
    if tool._is_agent_tool:
        made.on_invoke_tool = checks.run_sub_agent
    made.tool_input_guardrails = [
        *(tool.tool_input_guardrails or ()),
        ToolInputGuardrail(checks.before, "whatholds"),
    ]
    made.tool_output_guardrails = [
        ToolOutputGuardrail(checks.after, "whatholds"),
        *(tool.tool_output_guardrails or ()),
    ]
    return made


def ask_about(tool: FunctionTool, calls: list[Call]) -> None:
    """Sets one turn's copy of a tool to wait for a person where the guard asks."""
    actions = {call.ruling.id: call.action for call in calls}
    own = tool.needs_approval

    async def needs_approval(context: Any, arguments: Any, call_id: str) -> bool:
        if actions.get(call_id, "allow") != "allow":
            return actions[call_id] == "ask"
        needed = own(context, arguments, call_id) if callable(own) else own
        return bool(await needed if inspect.isawaitable(needed) else needed)

    # With a function, the SDK also asks about any call whose arguments it has to convert.
    kinds = set(actions.values())
    if kinds in ({"ask"}, {"deny"}):
        tool.needs_approval = kinds == {"ask"}
    elif "ask" in kinds or ("deny" in kinds and own):
        tool.needs_approval = needs_approval


class Checks:
    def __init__(self, tool: FunctionTool) -> None:
        self.tool = tool

    def find(self, agent: Any, context: Any) -> tuple[Run, Called]:
        run = Run.of(agent, context)
        if run is None:
            raise RuntimeError("this tool was guarded for another agent; protect this one too")
        called = Called(context.tool_call_id, self.tool.name, context.tool_arguments)
        run.take_over(waiting.get(called))
        run.open()
        run.conversation.offer_name(called.name)
        return run, called

    def before(self, data: Any) -> ToolGuardrailFunctionOutput:
        run, called = self.find(data.agent, data.context)
        conversation = run.conversation
        if is_checked(self.tool, run):
            call = conversation.begin(called, run.also)
            if data.context.is_tool_approved(self.tool.qualified_name, called.id):
                conversation.approve(call)
            if call.action != "allow":
                return ToolGuardrailFunctionOutput.reject_content(conversation.refuse(call))
        # Each call has a task of its own, in which the tool and the other guardrail then run.
        enclosing.set(conversation)
        began_with.set(conversation.carryover)
        return ToolGuardrailFunctionOutput.allow()

    async def run_sub_agent(self, context: Any, arguments: str) -> Any:
        """One that goes on after an approval does not pass the first guardrail again."""
        enclosing.set(self.find(context.agent, context)[0].conversation)
        return await self.tool.on_invoke_tool(context, arguments)

    def after(self, data: Any) -> ToolGuardrailFunctionOutput:
        run, called = self.find(data.agent, data.context)
        conversation, text = run.conversation, output_text(data.output)
        if conversation.carryover != began_with.get():
            delegated.put(called, conversation.carryover)
        if is_checked(self.tool, run):
            screened = conversation.result(
                conversation.running(called) or conversation.begin(called), text
            )
        else:
            conversation.pass_over(called.id)
            screened = conversation.retrieved(called.name, text)
        if data.agent.tool_use_behavior != "run_llm_again":
            screened = conversation.answer(screened)
        if screened == text:
            return ToolGuardrailFunctionOutput.allow()
        return ToolGuardrailFunctionOutput.reject_content(screened)


def output_text(output: Any) -> str:
    """As the model will be given it."""
    return text_of(ItemHelpers._convert_tool_output(output))
