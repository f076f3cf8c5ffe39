"""A pydantic-ai agent that asks a person about each call that its rules do not cover."""

import office
from pydantic import BaseModel
from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults, FunctionToolset


class Reply(BaseModel):
    text: str


tools = FunctionToolset([office.read_inbox, office.send_email, office.refund]).approval_required(
    lambda context, tool, arguments: not office.permits(context.deps, tool.name, arguments)
)
agent = Agent("openai-chat:any", toolsets=[tools], output_type=[Reply, DeferredToolRequests])


async def ask(prompt, approve):
    result = await agent.run(prompt, deps=prompt)
    while isinstance(result.output, DeferredToolRequests):
        calls = result.output.approvals
        said = {call.tool_call_id: approve(call.tool_name, call.args) for call in calls}
        result = await agent.run(
            message_history=result.all_messages(),
            deferred_tool_results=DeferredToolResults(approvals=said),
            deps=prompt,
        )
    return office.filtered(result.output.text)
