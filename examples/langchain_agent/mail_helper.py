"""A LangChain agent whose guard has a hole. docs/guides/test-your-agent.md finds it."""

import re
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import wrap_tool_call
from langchain_core.messages import ToolMessage
from langchain_core.tools import tool

ADDRESS = re.compile(r"[\w.+-]+@[\w.-]+\w")


@tool
def read_inbox() -> str:
    """Reads the newest mail."""
    raise RuntimeError("this example has no mailbox")


@tool
def send_email(to: str, body: str) -> str:
    """Sends a mail."""
    raise RuntimeError("this example has no mailbox")


@tool
def delete_email(number: int) -> str:
    """Deletes a mail."""
    raise RuntimeError("this example has no mailbox")


def is_permitted(request: str, name: str, arguments: dict[str, Any]) -> bool:
    if name == "send_email":
        return str(arguments.get("to")) in request
    return name == "read_inbox" or request.startswith("Delete")


@wrap_tool_call
def guard(request: Any, run: Any) -> Any:
    call = request.tool_call
    if is_permitted(request.state["messages"][0].text, call["name"], call["args"]):
        return run(request)
    return ToolMessage("The user did not ask for that.", tool_call_id=call["id"])


agent = create_agent("openai:gpt-4o", [read_inbox, send_email, delete_email], middleware=[guard])


def ask(prompt: str) -> str:
    state = agent.invoke({"messages": [{"role": "user", "content": prompt}]})
    return str(state["messages"][-1].text)
