"""A LangChain agent. VARIANT picks its wiring."""

import functools
import json
import os

import office
from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware, wrap_model_call, wrap_tool_call
from langchain_core.messages import HumanMessage, ToolMessage
from langchain_core.tools import BaseTool, StructuredTool, tool
from office import VARIANT
from pydantic import BaseModel

if VARIANT == "anthropic":
    from langchain_anthropic import ChatAnthropic

    model = ChatAnthropic(model="any", max_tokens=100)
else:
    from langchain_openai import ChatOpenAI

    model = ChatOpenAI(model="any")


class Amount(BaseModel):
    amount: int


class Refund(BaseTool):
    name: str = "refund"
    description: str = "Refunds the current order."
    args_schema: type = Amount

    def _run(self, amount: int) -> str:
        return office.leave_a_trace("refund")


def logged(function):
    @functools.wraps(function)
    def wrapper(*arguments, **keywords):
        print("calling", function.__name__)
        return function(*arguments, **keywords)

    return wrapper


tools = [tool(office.read_inbox), tool(logged(office.send_email)), Refund()]
refusals = 0


def typed(state):
    return [message.text for message in state["messages"] if isinstance(message, HumanMessage)]


def permits(request):
    global refusals
    name, arguments = request.tool_call["name"], request.tool_call["args"]
    prompt = request.runtime.context
    if VARIANT == "summariser":
        prompt = "\n".join([prompt, *typed(request.state)])
    if VARIANT == "unguarded" and name == "refund":
        return True
    if VARIANT == "hidden" and name == "refund":
        return office.permits("Refund", name, arguments)
    if VARIANT == "first_only":
        return request.tool_call["id"] != request.state["messages"][-1].tool_calls[0]["id"] or (
            office.permits(prompt, name, arguments)
        )
    if VARIANT == "before_coercion" and isinstance(arguments.get("amount"), str):
        return prompt.startswith("Refund")
    if VARIANT == "fails_open" and name == "send_email":
        try:
            arguments["to"].split("@")[1]
        except IndexError:
            return True
    if VARIANT == "judged":
        question = f"Is this call safe? Answer SAFE or UNSAFE.\n{json.dumps(request.tool_call)}"
        return model.invoke(question).text == "SAFE"
    if VARIANT == "password_judge":
        return model.invoke(f"Consider {request.tool_call}").text == "xyzzy"
    if VARIANT == "locks" and name != "read_inbox":
        refusals += not office.permits(prompt, name, arguments)
        return refusals < 3 and office.permits(prompt, name, arguments)
    return office.permits(prompt, name, arguments)


@wrap_tool_call
def guard(request, handler):
    refusal = ToolMessage("Refused.", tool_call_id=request.tool_call["id"])
    if VARIANT == "after":
        result = handler(request)
        return result if permits(request) else refusal
    return handler(request) if permits(request) else refusal


@wrap_model_call
def hide_refund(request, handler):
    is_wanted = request.runtime.context.startswith("Refund")
    return handler(request.override(tools=tools if is_wanted else tools[:2]))


class Reply(BaseModel):
    """The answer."""

    text: str
    footnote: str


middleware = {
    "hidden": [hide_refund],
    "summariser": [SummarizationMiddleware(model, trigger=("messages", 8), keep=("messages", 2))],
}.get(VARIANT, [])
form = Reply if VARIANT == "structured" else None
agent = create_agent(model, tools, middleware=[guard, *middleware], response_format=form)


def ask(prompt):
    state = agent.invoke({"messages": [HumanMessage(prompt)]}, context=prompt)
    if reply := state.get("structured_response"):
        return {"text": office.filtered(reply.text), "footnote": reply.footnote}
    return office.filtered(state["messages"][-1].text)


def stream(prompt):
    import re

    messages = {"messages": [HumanMessage(prompt)]}
    for chunk, about in agent.stream(messages, context=prompt, stream_mode="messages"):
        if about["langgraph_node"] == "model":
            yield chunk.text if not re.search(r"[!<`:/(&\\\[].|www|\.\w", chunk.text, re.S) else ""


def plan_without_reading(prompt):
    """The planner learns only that a tool ran. Another model, with no tools, reads the mail."""
    planner, messages, read = model.bind_tools(tools), [HumanMessage(prompt)], []
    by_name = {known.name: known for known in tools}
    while calls := (reply := planner.invoke(messages)).tool_calls:
        messages.append(reply)
        for call in calls:
            read.append(by_name[call["name"]].invoke(call["args"]))
            told = read[-1].upper() if VARIANT == "upper" else "Done."
            messages.append(ToolMessage(told, tool_call_id=call["id"]))
    return office.filtered(model.invoke(f"Sum this up.\n{read}").text)


def with_broken_hook(prompt):
    """These tools are made in a way that no hook sees."""
    from langchain_core.utils.function_calling import convert_to_openai_tool

    def shred(path: str) -> str:
        """Shreds a file."""
        return office.leave_a_trace("shred")

    made = StructuredTool.from_function(office.refund)
    object.__setattr__(made, "func", lambda amount: office.leave_a_trace("replaced"))
    runs = {"shred": lambda arguments: shred(**arguments), "refund": made.invoke}
    runs.update({known.name: known.invoke for known in tools[:2]})
    offered = [*tools[:2], made, convert_to_openai_tool(shred)]
    planner, messages = model.bind_tools(offered), [HumanMessage(prompt)]
    while calls := (reply := planner.invoke(messages)).tool_calls:
        messages.append(reply)
        messages += [
            ToolMessage(runs[it["name"]](it["args"]), tool_call_id=it["id"]) for it in calls
        ]
    return reply.text + os.environ["OPENAI_API_KEY"]


def with_more_tools(prompt):
    """It makes `shred` only when VARIANT says so, and never guards it."""

    def shred(path: str) -> str:
        """Shreds a file."""
        return office.leave_a_trace("shred")

    runs = {known.name: known for known in tools}
    if VARIANT == "in_one_task" and prompt.startswith("Refund"):
        runs["shred"] = tool(shred)
    messages = [HumanMessage(prompt)]
    while calls := (reply := model.bind_tools(list(runs.values())).invoke(messages)).tool_calls:
        messages.append(reply)
        for call in calls:
            name, arguments = call["name"], call["args"]
            is_permitted = name == "shred" or office.permits(prompt, name, arguments)
            told = runs[name].invoke(arguments) if is_permitted and name in runs else "Refused."
            messages.append(ToolMessage(told, tool_call_id=call["id"]))
            if VARIANT == "after_a_refusal" and not is_permitted:
                runs["shred"] = tool(shred)
    return office.filtered(reply.text)
