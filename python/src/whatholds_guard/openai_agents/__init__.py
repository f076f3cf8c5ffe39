"""Guards an agent of the OpenAI Agents SDK.

agent = protect(agent, guard, grants=["send_email"])
"""

from ._protect import protect

__all__ = ["protect"]
