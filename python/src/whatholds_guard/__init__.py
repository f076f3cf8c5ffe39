"""Prompt-injection defences for LLM agents that hold when the model obeys the attacker.

A `Guard` is a policy and a stack of layers. It starts a `Session` for each conversation, which
screens what the model reads, authorises what it calls and filters what it says. The modules
`langchain`, `openai_agents` and `pydantic_ai` do all of that for an agent in those frameworks.
"""

from ._guard import Guard, PolicyError
from ._outcomes import Decision, Finding, Ruling, Screened
from ._session import Session, Stream

__all__ = ["Decision", "Finding", "Guard", "PolicyError", "Ruling", "Screened", "Session", "Stream"]
