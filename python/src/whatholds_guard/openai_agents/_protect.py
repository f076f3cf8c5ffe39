"""Marks an agent and those behind its handoffs, and has the SDK guard the runs of marked agents."""

import copy
import functools
import weakref
from collections.abc import Iterable
from typing import Any, TypeVar

from agents import Agent, AgentBase
from agents.run_internal import run_loop

from .._guard import Guard
from .._protection import Grants, LogPath, Protection
from ._models import FilteringModel
from ._runs import MARK, Run, current
from ._tools import guarded

AnyAgent = TypeVar("AnyAgent", bound=Agent[Any])


def protect(
    agent: AnyAgent,
    guard: Guard,
    grants: Grants = (),
    *,
    secrets: Iterable[str] = (),
    shadow: LogPath = None,
) -> AnyAgent:
    """A copy of the agent whose calls are checked, results screened and answers filtered.

    It covers MCP tools, handoffs, and any agent that a tool runs. `grants` are the tools that a run
    may use, of those that need a grant. It may be a function of the run's `RunContextWrapper`.
    `secrets` must not leave. With `shadow`, nothing is refused or changed, and that file gets a
    log for `whatholds replay`.

    An `ask` becomes one of the result's `interruptions`, to be approved or rejected as any other.
    """
    install()
    return marked(agent, Protection(guard, grants, secrets, shadow), {})


def marked(agent: AnyAgent, protection: Protection, copies: dict[int, tuple[Any, Any]]) -> AnyAgent:
    """A run may be resumed at an agent behind a handoff, so each needs a mark of its own."""
    if id(agent) not in copies:
        made = agent.clone()
        copies[id(agent)] = agent, made
        # The mark is on the class, so that it lasts through `clone`.
        made.__class__ = type(type(agent).__name__, (type(agent),), {MARK: protection})
        made.handoffs = [marked_handoff(it, protection, copies) for it in agent.handoffs]
    found: AnyAgent = copies[id(agent)][1]
    return found


def marked_handoff(handoff: Any, protection: Protection, copies: dict[int, tuple[Any, Any]]) -> Any:
    if isinstance(handoff, Agent):
        return marked(handoff, protection, copies)

    async def invoke(context: Any, arguments: Any = None) -> Any:
        return marked(await handoff.on_invoke_handoff(context, arguments), protection, copies)

    made = copy.copy(handoff)
    made.on_invoke_handoff = invoke
    if target := handoff._agent_ref and handoff._agent_ref():
        made._agent_ref = weakref.ref(marked(target, protection, copies))
    return made


@functools.cache
def install() -> None:
    """No hook of an agent's reaches its sub-agents' tools, or a model that `RunConfig` chooses.

    So two functions of the SDK are wrapped. They change nothing in a run that is not protected.
    """
    get_all_tools, get_model = AgentBase.get_all_tools, run_loop.get_model

    @functools.wraps(get_all_tools)
    async def guarded_tools(agent: Any, run_context: Any) -> Any:
        tools = await get_all_tools(agent, run_context)
        run = Run.of(agent, run_context)
        current.set(weakref.ref(run) if run else None)
        return [guarded(tool, run) for tool in tools] if run else tools

    @functools.wraps(get_model)
    def filtering_model(agent: Any, run_config: Any) -> Any:
        model = get_model(agent, run_config)
        return FilteringModel(model) if Run.is_wanted(agent) else model

    AgentBase.get_all_tools = guarded_tools  # type: ignore[method-assign,assignment]
    run_loop.get_model = filtering_model
