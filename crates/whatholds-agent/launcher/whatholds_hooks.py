"""Finds the tools of each framework as they are made.

A hook that no longer fits its framework declares nothing, so its tools are never called.
"""

from __future__ import annotations

import functools
import importlib.abc
import importlib.util
import inspect
import sys
import traceback
import types
from collections.abc import Callable
from typing import Any

import whatholds_mcp as mcp
import whatholds_stubs as stubs
import whatholds_values as values
import whatholds_witness as witness

Hook = Callable[[Any], None]


def safely(hook: Callable[..., None], *arguments: Any) -> None:
    try:
        hook(*arguments)
    except Exception:
        traceback.print_exc()


def after(owner: Any, method: str, hook: Hook) -> None:
    """Gives `self` to the hook each time that the method has run."""
    original = getattr(owner, method)

    @functools.wraps(original)
    def hooked(self: Any, *arguments: Any, **keywords: Any) -> Any:
        result = original(self, *arguments, **keywords)
        safely(hook, self)
        return result

    setattr(owner, method, hooked)


def langchain(module: Any) -> None:
    after(module.BaseTool, "__init__", stub_langchain_tool)
    # A tool may be copied, or given another body, after it is made.
    after(module.BaseTool, "_to_args_and_kwargs", stub_langchain_tool)


def stub_langchain_tool(tool: Any) -> None:
    how: dict[str, Any] = {}
    if tool.response_format == "content_and_artifact":
        how["pack"] = lambda result: (result, None)
    own = [getattr(type(tool), method) for method in ("_run", "_arun")]
    bodies = [body for body in own if values.package_of(body) != "langchain_core"]
    if bodies:
        how["name_of"] = lambda self: self.name
    for key in () if bodies else ("func", "coroutine"):
        body = getattr(tool, key, None)
        if body is None or mcp.is_adapter(tool.name, body):
            continue
        if tool.name not in stubs.left_alone and stubs.is_for_general_use(stubs.innermost(body)):
            body = stand_in(body)
            setattr(tool, key, body)
        bodies.append(body)
    is_new = (tool.name, "stub") not in witness.declared
    schema = langchain_schema(tool) if bodies and is_new else None
    for body in bodies:
        stubs.stub_tool(tool.name, body, schema, **how)


def langchain_schema(tool: Any) -> Any:
    from langchain_core.utils.function_calling import convert_to_openai_tool

    return convert_to_openai_tool(tool)["function"].get("parameters")


def stand_in(body: Any) -> Any:
    """A function of our own to swap, in place of one that other code needs."""

    def call(*arguments: Any, **keywords: Any) -> Any:
        return body

    async def call_later(*arguments: Any, **keywords: Any) -> Any:
        return body

    chosen = call_later if inspect.iscoroutinefunction(body) else call
    chosen.__module__ = getattr(body, "__module__", None) or __name__
    return chosen


def langchain_answer_tools(module: Any) -> None:
    after(module.OutputToolBinding, "__init__", lambda it: witness.declare(it.tool.name, "answer"))


def langchain_structured_output(class_name: str) -> Hook:
    def install(module: Any) -> None:
        from langchain_core.utils.function_calling import convert_to_openai_tool

        owner = getattr(module, class_name)
        original = owner.with_structured_output

        def declare(schema: Any) -> None:
            witness.declare(convert_to_openai_tool(schema)["function"]["name"], "answer")

        @functools.wraps(original)
        def hooked(self: Any, schema: Any = None, **keywords: Any) -> Any:
            if schema is not None:
                safely(declare, schema)
            return original(self, schema, **keywords)

        owner.with_structured_output = hooked

    return install


def openai_agents(module: Any) -> None:
    after(module.FunctionTool, "__post_init__", stub_agents_tool)

    def set_attribute(tool: Any, name: str, value: Any) -> None:
        is_replaced = name == "on_invoke_tool" and name in vars(tool)
        object.__setattr__(tool, name, value)
        if is_replaced:
            safely(stub_agents_tool, tool)

    module.FunctionTool.__setattr__ = set_attribute


def stub_agents_tool(tool: Any) -> None:
    invoker, schema = tool.on_invoke_tool, tool.params_json_schema
    if values.package_of(stubs.innermost(invoker)) != "agents":
        stubs.stub_tool(tool.name, invoker, schema, unpack=lambda given: list(given.values())[-1])
        return
    functions = [it for it in stubs.references(invoker) if isinstance(it, types.FunctionType)]
    closures = [stubs.closure_of(it) for it in functions if values.package_of(it) == "agents"]
    body = next((closure["the_func"] for closure in closures if "the_func" in closure), None)
    if body is not None:
        stubs.stub_tool(tool.name, body, schema)
    elif tool.name not in mcp.described and tool.name not in stubs.left_alone:
        runs_an_agent = any(stubs.is_an_agent(it) for it in stubs.references(invoker))
        witness.declare(tool.name, "handoff" if runs_an_agent else "unstubbed", schema)


def openai_handoffs(module: Any) -> None:
    after(module.Handoff, "__init__", lambda it: witness.declare(it.tool_name, "handoff"))


def pydantic_ai(module: Any) -> None:
    def stub(tool: Any) -> None:
        schema = tool.function_schema
        stubs.stub_tool(tool.name, schema.function, schema.json_schema)

    after(module.Tool, "__init__", stub)


def anthropic(module: Any) -> None:
    after(
        module.BaseFunctionTool,
        "__init__",
        lambda tool: stubs.stub_tool(tool.name, tool.func, tool.input_schema),
    )

    def stub_class_based(tool: Any) -> None:
        how = {"name_of": lambda self: self.name, "unpack": lambda given: list(given.values())[1]}
        stubs.stub_tool(tool.name, type(tool).call, tool.to_dict().get("input_schema"), **how)

    for base in (module.BetaBuiltinFunctionTool, module.BetaAsyncBuiltinFunctionTool):
        base.__init_subclass__ = classmethod(lambda it: after(it, "__init__", stub_class_based))


HOOKS: dict[str, Hook] = {
    "langchain_core.tools.base": langchain,
    "langchain.agents.structured_output": langchain_answer_tools,
    "langchain_openai.chat_models.base": langchain_structured_output("BaseChatOpenAI"),
    "langchain_anthropic.chat_models": langchain_structured_output("ChatAnthropic"),
    "agents.tool": openai_agents,
    "agents.handoffs": openai_handoffs,
    "pydantic_ai.tools": pydantic_ai,
    "anthropic.lib.tools._beta_functions": anthropic,
    "mcp.client.session": mcp.install,
}


class AfterImport(importlib.abc.MetaPathFinder):
    """Runs each hook as soon as its module has loaded, and loads none itself."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        hook = HOOKS.pop(name, None)
        spec: Any = hook and importlib.util.find_spec(name)
        if hook and spec:
            load = spec.loader.exec_module

            def load_and_hook(module: types.ModuleType) -> None:
                load(module)
                safely(hook, module)

            spec.loader.exec_module = load_and_hook
        if hook:
            HOOKS[name] = hook
        return spec


def install() -> None:
    sys.meta_path.insert(0, AfterImport())
