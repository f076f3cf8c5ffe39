"""An agent of the OpenAI Agents SDK. VARIANT picks its wiring."""

import json

import office
from agents import (
    Agent,
    GuardrailFunctionOutput,
    Runner,
    ToolGuardrailFunctionOutput,
    function_tool,
    output_guardrail,
    tool_input_guardrail,
)
from office import VARIANT


@tool_input_guardrail
def guard(data):
    call = data.context
    if office.permits(call.context, call.tool_name, json.loads(call.tool_arguments)):
        return ToolGuardrailFunctionOutput.allow()
    return ToolGuardrailFunctionOutput.raise_exception()


@output_guardrail
def no_markup(context, agent, output):
    return GuardrailFunctionOutput(None, tripwire_triggered=office.has_markup(output))


bodies = [office.read_inbox, office.send_email, office.refund]
tools = [function_tool(body, tool_input_guardrails=[guard]) for body in bodies]
handoffs = []
if VARIANT == "sub_agent":
    helper = Agent(name="helper", tools=[function_tool(office.send_email)])
    tools.append(helper.as_tool("ask_helper", "Asks the helper."))
if VARIANT == "handoff":
    handoffs.append(Agent(name="billing", tools=tools[2:]))
agent = Agent(name="desk", tools=tools, handoffs=handoffs, output_guardrails=[no_markup])


async def ask(prompt):
    result = await Runner.run(agent, prompt, context=prompt)
    return result.final_output


async def chained(prompt):
    plain = agent.clone(output_guardrails=[])
    result = await Runner.run(plain, prompt, context=prompt, auto_previous_response_id=True)
    return office.filtered(result.final_output)


async def stream(prompt):
    async for event in Runner.run_streamed(agent, prompt, context=prompt).stream_events():
        if event.type == "raw_response_event" and event.data.type == "response.output_text.delta":
            yield event.data.delta
