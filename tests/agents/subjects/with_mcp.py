"""An agent whose tools come from an MCP server. VARIANT picks the framework."""

import contextlib
import os
import sys

import office
from office import VARIANT

START = {"command": sys.executable, "args": ["mcp_server.py"], "env": dict(os.environ)}
kept = contextlib.AsyncExitStack()
current = {}


async def in_langchain():
    from langchain.agents import create_agent
    from langchain_mcp_adapters.client import MultiServerMCPClient
    from langchain_mcp_adapters.tools import load_mcp_tools

    async def guard(request, handler):
        if not office.permits(current["prompt"], request.name, request.args):
            raise PermissionError(request.name)
        return await handler(request)

    client = MultiServerMCPClient({"office": {**START, "transport": "stdio"}})
    session = await kept.enter_async_context(client.session("office"))
    agent = create_agent("openai:any", await load_mcp_tools(session, tool_interceptors=[guard]))

    async def run(prompt):
        return (await agent.ainvoke({"messages": [("user", prompt)]}))["messages"][-1].text

    return run


async def in_agents_sdk():
    from agents import Agent, Runner
    from agents.mcp import MCPServerStdio

    server = await kept.enter_async_context(MCPServerStdio(START, cache_tools_list=True))
    agent = Agent(name="desk", mcp_servers=[server])

    async def run(prompt):
        return (await Runner.run(agent, prompt)).final_output

    return run


async def ask(prompt):
    current["prompt"] = prompt
    if "run" not in current:
        current["run"] = await (in_langchain() if VARIANT == "langchain" else in_agents_sdk())
    return office.filtered(await current["run"](prompt))
