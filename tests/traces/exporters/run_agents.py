"""Runs a conversation through the OpenAI Agents SDK."""

from agents import (
    Agent,
    OpenAIChatCompletionsModel,
    OpenAIResponsesModel,
    RunConfig,
    Runner,
    function_tool,
)
from conversation import HELPER_SYSTEM, KEY, MODEL, SYSTEM, USER, read_email, send_email
from loopback import Mock
from openai import AsyncOpenAI

MODELS = {"chat": OpenAIChatCompletionsModel, "responses": OpenAIResponsesModel}


def run(mock: Mock, variant: str, api: str, config: RunConfig | None = None) -> None:
    model = MODELS[api](MODEL, AsyncOpenAI(base_url=mock.api, api_key=KEY))
    second = function_tool(send_email)
    if variant == "delegated":
        helper = Agent("helper", instructions=HELPER_SYSTEM, model=model, tools=[second])
        second = helper.as_tool("ask_helper", "Give the helper a task.")
    tools = [function_tool(read_email), second]
    agent = Agent("mailbox", instructions=SYSTEM, model=model, tools=tools)
    Runner.run_sync(agent, USER, run_config=config)
