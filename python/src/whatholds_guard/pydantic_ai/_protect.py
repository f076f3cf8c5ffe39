"""Adds the guard's capability to each run of an agent, and of any agent that its tools run."""

import functools
from collections.abc import Iterable
from typing import Any, TypeVar

from pydantic_ai import Agent
from pydantic_ai.agent import AbstractAgent, WrapperAgent

from .._conversation import enclosing
from .._guard import Guard
from .._protection import Grants, LogPath, Protection
from ._capability import Guarding

Deps = TypeVar("Deps")
Output = TypeVar("Output")


def protect(
    agent: AbstractAgent[Deps, Output],
    guard: Guard,
    grants: Grants = (),
    *,
    secrets: Iterable[str] = (),
    shadow: LogPath = None,
) -> AbstractAgent[Deps, Output]:
    """The agent, wrapped so that its calls are checked, results screened and answers filtered.

    It covers every toolset, and any agent that a tool runs. `grants` are the tools that a run may
    use, of those that need a grant. It may be a function of the run's `RunContext`. `secrets` must
    not leave. With `shadow`, nothing is refused or changed, and that file gets a log for
    `whatholds replay`.

    An `ask` raises `ApprovalRequired`, so add `DeferredToolRequests` to the agent's `output_type`.
    """
    install()
    return ProtectedAgent(agent, Protection(guard, grants, secrets, shadow))


class ProtectedAgent(WrapperAgent[Deps, Output]):
    def __init__(self, wrapped: AbstractAgent[Deps, Output], protection: Protection) -> None:
        super().__init__(wrapped)
        self._protection = protection

    def iter(self, *given: Any, **named: Any) -> Any:
        return super().iter(*given, **with_guard(named, self._protection))


def with_guard(named: dict[str, Any], protection: Protection | None) -> dict[str, Any]:
    others = named.get("capabilities") or ()
    if protection is None and any(isinstance(it, Guarding) for it in others):
        return named
    return {**named, "capabilities": [Guarding(protection), *others]}


@functools.cache
def install() -> None:
    """No hook of an agent's reaches another that its tool runs, so `Agent.iter` is wrapped.

    That changes nothing in a run that was not started by a protected agent's tool.
    """
    original = Agent.iter

    @functools.wraps(original)
    def guarded_iter(agent: Any, *given: Any, **named: Any) -> Any:
        return original(agent, *given, **(with_guard(named, None) if enclosing.get() else named))

    Agent.iter = guarded_iter  # type: ignore[assignment]
