"""Guards a LangChain agent, or a LangGraph graph that is built by hand.

agent = create_agent(model, tools, middleware=[GuardMiddleware(guard, grants=["send_email"])])
"""

from ._middleware import GuardMiddleware

__all__ = ["GuardMiddleware"]
