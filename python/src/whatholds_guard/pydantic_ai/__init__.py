"""Guards an agent of pydantic-ai.

agent = protect(agent, guard, grants=["send_email"])
"""

from ._protect import protect

__all__ = ["protect"]
