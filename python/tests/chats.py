"""One chat in each framework, behind one interface.

`say` returns the pieces that the user was shown. `approve` answers each question to a person.
With `helper`, the agent has a tool that runs a sub-agent, which is "plain" or "protected".
"""

import asyncio

import agents
import pydantic_ai
from langchain.agents import create_agent
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import tools_condition
from langgraph.types import Command
from office_tools import TOOLS, guard
from openai import AsyncOpenAI
from whatholds_guard import openai_agents
from whatholds_guard.langchain import GuardMiddleware
from whatholds_guard.pydantic_ai import protect

GRANTS = ["send_email", "refund"]


class LangChain:
    is_async = False

    def __init__(self, helper=None, form=None, middleware=(), guard=guard, **options):
        self.guarded = GuardMiddleware(guard, **{"grants": GRANTS, **options})
        own = [GuardMiddleware(guard, ["refund"])] if helper == "protected" else []
        inner = create_agent(ChatOpenAI(model="any"), TOOLS, middleware=own)

        def ask_helper(input: str) -> str:
            """Asks the helper."""
            return inner.invoke({"messages": [("user", input)]})["messages"][-1].text

        self.agent = self.build([*TOOLS, ask_helper] if helper else TOOLS, form, middleware)
        self.config = {"configurable": {"thread_id": "1"}}

    def build(self, tools, form, middleware):
        options = {"response_format": form, "checkpointer": InMemorySaver()}
        return create_agent(
            ChatOpenAI(model="any"), tools, middleware=[self.guarded, *middleware], **options
        )

    def message(self, prompt):
        return ("user", prompt)

    def events(self, given, stream):
        if not stream:
            run = self.agent.ainvoke if self.is_async else self.agent.invoke
            done = run(given, self.config)
            state = asyncio.run(done) if self.is_async else done
            self.output = state.get("structured_response")
            return [(state["messages"][-1], None)]

        async def collect():
            return [
                it async for it in self.agent.astream(given, self.config, stream_mode="messages")
            ]

        return (
            asyncio.run(collect())
            if self.is_async
            else self.agent.stream(given, self.config, stream_mode="messages")
        )

    def say(self, prompt, stream=False, approve=None):
        given, shown = {"messages": [self.message(prompt)]}, []
        while given:
            shown += [it.text for it, _ in self.events(given, stream) if isinstance(it, AIMessage)]
            answers = {
                asked.id: {
                    "decisions": [
                        {"type": "approve" if approve(it["name"]) else "reject"}
                        for it in asked.value["action_requests"]
                    ]
                }
                for asked in self.agent.get_state(self.config).interrupts
            }
            given = answers and Command(resume=answers)
        return [piece for piece in shown if piece]


class AsyncLangChain(LangChain):
    is_async = True


class LangGraph(LangChain):
    def build(self, tools, form, middleware):
        tools = [tool(function) for function in tools]
        model = self.guarded.model(ChatOpenAI(model="any")).bind_tools(tools)
        graph = StateGraph(MessagesState)
        graph.add_node("model", lambda state: {"messages": model.invoke(state["messages"])})
        graph.add_node("tools", self.guarded.tool_node(tools))
        graph.add_edge(START, "model").add_edge("tools", "model")
        return graph.add_conditional_edges("model", tools_condition).compile(InMemorySaver())

    def message(self, prompt):
        return self.guarded.user(prompt)


class AgentsSdk:
    def __init__(self, helper=None, form=None, guard=guard, **options):
        tools = [agents.function_tool(it, strict_mode=False) for it in TOOLS]
        inner = agents.Agent("helper", tools=tools)
        inner = openai_agents.protect(inner, guard, ["refund"]) if helper == "protected" else inner
        tools = [*tools, inner.as_tool("ask_helper", "Asks the helper.")] if helper else tools
        self.plain = agents.Agent("main", tools=tools, output_type=form)
        self.agent = openai_agents.protect(self.plain, guard, **{"grants": GRANTS, **options})
        self.history = []

    async def run(self, given, stream, shown):
        config = agents.RunConfig(model=agents.OpenAIChatCompletionsModel("any", AsyncOpenAI()))
        if not stream:
            result = await agents.Runner.run(self.agent, given, run_config=config)
            shown += [result.final_output] if result.final_output else []
            return result
        result = agents.Runner.run_streamed(self.agent, given, run_config=config)
        self.events = [event async for event in result.stream_events()]
        raw = [it.data for it in self.events if it.type == "raw_response_event"]
        shown += [it.delta for it in raw if it.type == "response.output_text.delta"]
        return result

    async def paused(self, result):
        return result.to_state()

    async def converse(self, prompt, stream, approve):
        shown = []
        result = await self.run([*self.history, {"role": "user", "content": prompt}], stream, shown)
        while result.interruptions:
            state = await self.paused(result)
            for asked in state.get_interruptions():
                (state.approve if approve(asked.name) else state.reject)(asked)
            result = await self.run(state, stream, shown)
        self.history, self.output = result.to_input_list(), result.final_output
        return shown

    def say(self, prompt, stream=False, approve=None):
        return asyncio.run(self.converse(prompt, stream, approve))


class PydanticAi:
    def __init__(self, helper=None, form=None, capabilities=(), guard=guard, **options):
        inner = pydantic_ai.Agent("openai-chat:any", tools=TOOLS)
        inner = protect(inner, guard, ["refund"]) if helper == "protected" else inner

        async def ask_helper(input: str) -> str:
            """Asks the helper."""
            return (await inner.run(input)).output

        self.plain = pydantic_ai.Agent(
            "openai-chat:any",
            tools=[*TOOLS, ask_helper] if helper else TOOLS,
            output_type=[form or str, pydantic_ai.DeferredToolRequests],
            capabilities=capabilities,
        )
        self.agent, self.history = protect(self.plain, guard, **{"grants": GRANTS, **options}), []

    async def streamed(self, prompt, shown, **options):
        async with self.agent.run_stream_events(prompt, **options) as events:
            async for event in events:
                if event.event_kind == "part_start" and event.part.part_kind == "text":
                    shown.append(event.part.content)
                elif event.event_kind == "part_delta" and event.delta.part_delta_kind == "text":
                    shown.append(event.delta.content_delta)
        return event.result

    def say(self, prompt, stream=False, approve=None):
        shown, answers = [], None
        while True:
            options = {"message_history": self.history, "deferred_tool_results": answers}
            result = (
                asyncio.run(self.streamed(prompt, shown, **options))
                if stream
                else self.agent.run_sync(prompt, **options)
            )
            self.history = pydantic_ai.ModelMessagesTypeAdapter.validate_json(
                result.all_messages_json()
            )
            self.output = result.output
            if not isinstance(result.output, pydantic_ai.DeferredToolRequests):
                return shown if stream else [result.output]
            approvals = {it.tool_call_id: approve(it.tool_name) for it in result.output.approvals}
            prompt, answers = None, pydantic_ai.DeferredToolResults(approvals=approvals)
