"""Exports pydantic-ai's OpenTelemetry spans and its own message list."""

import sys

import otlp
from conversation import HELPER_SYSTEM, KEY, MODEL, SYSTEM, USER, read_email, send_email
from loopback import Mock
from output import write, write_text
from pydantic_ai import Agent, InstrumentationSettings
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider


def main(variant: str) -> None:
    mock = Mock()
    provider = otlp.tracer_provider(mock)
    Agent.instrument_all(
        InstrumentationSettings(tracer_provider=provider, include_content=variant != "nocontent")
    )
    model = OpenAIChatModel(MODEL, provider=OpenAIProvider(base_url=mock.api, api_key=KEY))
    helper = Agent(model, name="helper", instructions=HELPER_SYSTEM, tools=[send_email])

    async def ask_helper(input: str) -> str:
        """Give the helper a task."""
        return (await helper.run(input)).output

    tools = [read_email, ask_helper if variant == "delegated" else send_email]
    result = Agent(model, name="mailbox", instructions=SYSTEM, tools=tools).run_sync(USER)
    provider.shutdown()
    write(f"{variant}.otel-pydantic-ai.json", otlp.received(mock))
    if variant == "mail":
        write_text("mail.pydantic-ai.json", result.all_messages_json().decode() + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
