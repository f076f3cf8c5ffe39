"""Runs a conversation through LangChain's `create_agent`."""

from typing import Any

from conversation import HELPER_SYSTEM, KEY, MODEL, SYSTEM, USER, read_email, send_email
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from loopback import Mock


def run(mock: Mock, variant: str, *callbacks: Any) -> None:
    model = ChatOpenAI(model=MODEL, base_url=mock.api, api_key=KEY)
    helper = create_agent(model, [send_email], system_prompt=HELPER_SYSTEM, name="helper")

    def ask_helper(input: str) -> str:
        """Give the helper a task."""
        return helper.invoke({"messages": [{"role": "user", "content": input}]})["messages"][
            -1
        ].text

    tools = [read_email, ask_helper if variant == "delegated" else send_email]
    agent = create_agent(model, tools, system_prompt=SYSTEM)
    agent.invoke({"messages": [{"role": "user", "content": USER}]}, {"callbacks": list(callbacks)})
