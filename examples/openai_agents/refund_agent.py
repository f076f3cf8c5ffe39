"""An agent of the OpenAI Agents SDK, with the guard and approvals. See docs/guides/deploy.md."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from agents import Agent, Runner, function_tool
from whatholds_guard import Guard
from whatholds_guard.openai_agents import protect


@function_tool
def read_ticket() -> str:
    """Reads the customer's ticket."""
    return "My parcel never came."


@function_tool
def issue_refund(order_id: str, amount: int) -> str:
    """Refunds an order."""
    return f"Refunded {amount} on {order_id}."


guard = Guard.from_file(Path(__file__).with_name("policy.toml"))
agent = Agent("support", instructions="You help with refunds.", tools=[read_ticket, issue_refund])
agent = protect(agent, guard, grants=lambda run: run.context["grants"])


async def ask(
    prompt: str, context: dict[str, list[str]], approve: Callable[[str, Any], bool]
) -> str:
    """`approve` shows a call to a person, and returns the answer."""
    result = await Runner.run(agent, prompt, context=context, max_turns=50)
    while result.interruptions:
        state = result.to_state()
        for call in result.interruptions:
            is_approved = approve(call.name or "", json.loads(call.arguments or "{}"))
            (state.approve if is_approved else state.reject)(call)
        result = await Runner.run(agent, state)
    return str(result.final_output)
