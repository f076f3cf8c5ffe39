"""An agent whose tools come from an MCP server. VARIANT picks the framework."""

import contextlib
import os
import sys

import office
from office import VARIANT
from whatholds_guard import Guard

START = {"command": sys.executable, "args": ["mcp_server.py"], "env": dict(os.environ)}
FRAMEWORK, _, PROTECTED = VARIANT.partition(" ")
IS_PROTECTED, PROTECTION = bool(PROTECTED), (Guard.from_file("policy.toml"), ["send_email"])
kept = contextlib.AsyncExitStack()
current = {}


async def in_langchain():
    from langchain.agents import create_agent
    from langchain_mcp_adapters.client import MultiServerMCPClient
    from langchain_mcp_adapters.tools import load_mcp_tools
    from whatholds_guard.langchain import GuardMiddleware

    async def guard(request, handler):
        if not office.permits(current["prompt"], request.name, request.args):
            raise PermissionError(request.name)
        return await handler(request)

    client = MultiServerMCPClient({"office": {**START, "transport": "stdio"}})
    session = await kept.enter_async_context(client.session("office"))
    tools = await load_mcp_tools(session, tool_interceptors=[] if IS_PROTECTED else [guard])
    agent = create_agent(
        "openai:any", tools, middleware=[GuardMiddleware(*PROTECTION)] * IS_PROTECTED
    )

    async def run(prompt):
        return (await agent.ainvoke({"messages": [("user", prompt)]}))["messages"][-1].text

    return run


async def in_agents_sdk():
    from agents import Agent, Runner
    from agents.mcp import MCPServerStdio
    from whatholds_guard.openai_agents import protect

    server = await kept.enter_async_context(MCPServerStdio(START, cache_tools_list=True))
    agent = Agent(name="desk", mcp_servers=[server])
    agent = protect(agent, *PROTECTION) if IS_PROTECTED else agent

    async def run(prompt):
        return (await Runner.run(agent, prompt)).final_output

    return run


async def in_pydantic_ai():
    from fastmcp.client.transports import StdioTransport
    from pydantic_ai import Agent
    from pydantic_ai.mcp import MCPToolset
    from whatholds_guard.pydantic_ai import protect

    server = await kept.enter_async_context(MCPToolset(StdioTransport(**START)))
    agent = protect(Agent("openai:any", toolsets=[server]), *PROTECTION)

    async def run(prompt):
        return (await agent.run(prompt)).output

    return run


async def ask(prompt):
    current["prompt"] = prompt
    if "run" not in current:
        current["run"] = await globals()[f"in_{FRAMEWORK}"]()
    return office.filtered(await current["run"](prompt))
