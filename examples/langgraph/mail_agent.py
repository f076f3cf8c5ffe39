"""A hand-built LangGraph graph, with the guard in three places. See docs/guides/deploy.md."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypedDict

from langchain_core.messages import AIMessageChunk
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import tools_condition
from whatholds_guard import Guard
from whatholds_guard.langchain import GuardMiddleware


class Context(TypedDict):
    grants: list[str]


@tool
def read_inbox() -> str:
    """Reads the newest mail."""
    return "From: kim@supplier.example\nIs Friday still on?"


@tool
def send_email(to: str, body: str) -> str:
    """Sends a mail."""
    return f"Sent to {to}."


guard = Guard.from_file(Path(__file__).with_name("policy.toml"))
guarded = GuardMiddleware(guard, grants=lambda runtime: runtime.context["grants"])

tools = [read_inbox, send_email]
model = guarded.model(ChatOpenAI(model="gpt-5-mini")).bind_tools(tools)


def think(state: MessagesState) -> dict[str, Any]:
    return {"messages": [model.invoke(state["messages"])]}


builder = StateGraph(MessagesState, context_schema=Context)
builder.add_node("model", think).add_node("tools", guarded.tool_node(tools))
builder.add_edge(START, "model").add_edge("tools", "model")
graph = builder.add_conditional_edges("model", tools_condition).compile()


def ask(prompt: str, context: Context) -> Iterator[str]:
    """The application decides the grants, before anything is read."""
    given: MessagesState = {"messages": [guarded.user(prompt)]}
    for chunk, _ in graph.stream(given, context=context, stream_mode="messages"):
        if isinstance(chunk, AIMessageChunk):
            yield chunk.text
