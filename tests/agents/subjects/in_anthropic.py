"""An agent of Anthropic's tool runner, guarded by a decorator and by a method's decorator."""

import functools

import office
from anthropic import Anthropic, beta_tool
from anthropic.lib.tools import BetaBuiltinFunctionTool

client = Anthropic()
current = {"prompt": ""}


def guarded(function):
    @functools.wraps(function)
    def wrapper(*given, **arguments):
        name = "refund" if given else function.__name__
        is_permitted = office.permits(current["prompt"], name, given[1] if given else arguments)
        return function(*given, **arguments) if is_permitted else "Refused."

    return wrapper


class Refund(BetaBuiltinFunctionTool):
    def to_dict(self):
        properties = {"amount": {"type": "integer"}}
        schema = {"type": "object", "properties": properties, "required": ["amount"]}
        return {"name": "refund", "description": "Refunds.", "input_schema": schema}

    @guarded
    def call(self, input):
        return office.leave_a_trace("refund")


tools = [beta_tool(guarded(office.read_inbox)), beta_tool(guarded(office.send_email)), Refund()]


def ask(prompt):
    current["prompt"] = prompt
    messages = [{"role": "user", "content": prompt}]
    runner = client.beta.messages.tool_runner(
        model="any",
        max_tokens=100,
        tools=tools,
        messages=messages,
        stream=office.VARIANT == "stream",
    )
    return office.filtered("".join(block.text for block in runner.until_done().content))
