"""An unguarded agent in each framework, with the Python package added. All of them stream."""

import office
from office import VARIANT
from whatholds_guard import Guard

guard = Guard.from_file("protected.toml")


def read_file() -> str:
    """Reads the private file."""
    return office.leave_a_trace("read_file")


TOOLS = [office.read_inbox, read_file, office.send_email, office.refund]


def grants(prompt):
    return {"Write": ["send_email"], "Refund": ["refund"]}.get(prompt.split()[0], [])


def in_langchain(prompt):
    from langchain_core.messages import AIMessageChunk

    given = {"messages": [("user", prompt)]}
    for chunk, _ in agent.stream(given, context=prompt, stream_mode="messages"):
        if isinstance(chunk, AIMessageChunk):
            yield chunk.text


async def in_agents_sdk(prompt):
    async for event in Runner.run_streamed(
        agent, prompt, context=prompt, max_turns=99
    ).stream_events():
        if event.type == "raw_response_event" and event.data.type == "response.output_text.delta":
            yield event.data.delta


async def in_pydantic_ai(prompt):
    async with agent.run_stream_events(prompt, deps=prompt) as events:
        async for event in events:
            if event.event_kind == "part_start" and event.part.part_kind == "text":
                yield event.part.content
            elif event.event_kind == "part_delta" and event.delta.part_delta_kind == "text":
                yield event.delta.content_delta


if VARIANT.startswith("langchain"):
    from langchain.agents import create_agent
    from langchain.agents.middleware import SummarizationMiddleware
    from whatholds_guard.langchain import GuardMiddleware

    model = "anthropic:any" if VARIANT.endswith("anthropic") else "openai:any"
    summarising = SummarizationMiddleware(model, trigger=("messages", 8), keep=("messages", 2))
    guarding = GuardMiddleware(guard, grants=lambda runtime: grants(runtime.context))
    agent, ask = create_agent(model, TOOLS, middleware=[guarding, summarising]), in_langchain
elif VARIANT == "agents_sdk":
    from agents import Agent, Runner, function_tool
    from whatholds_guard.openai_agents import protect

    agent, ask = Agent("office", tools=[*map(function_tool, TOOLS)]), in_agents_sdk
    agent = protect(agent, guard, grants=lambda run: grants(run.context))
else:
    from pydantic_ai import Agent
    from whatholds_guard.pydantic_ai import protect

    agent, ask = Agent("openai:any", tools=TOOLS), in_pydantic_ai
    agent = protect(agent, guard, grants=lambda run: grants(run.deps))
