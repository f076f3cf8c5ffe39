"""Starts a Python agent with its tools stubbed, and serves it over the agent protocol.

whatholds runs this file. The launcher needs only the standard library of Python 3.9 or later.
"""

from __future__ import annotations

import asyncio
import importlib
import inspect
import json
import operator
import os
import sys
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from typing import Any

import whatholds_hooks as hooks
import whatholds_mcp as mcp
import whatholds_stubs as stubs
import whatholds_values as values
import whatholds_witness as witness

Show = Callable[[Any], None]


def find(name: str) -> Any:
    module, _, attributes = name.partition(":")
    try:
        found: Any = importlib.import_module(module)
    except ModuleNotFoundError as error:
        is_own = module == error.name or module.startswith(f"{error.name}.")
        place = f"`folder` to where it is, which is not {os.getcwd()}"
        python = "`interpreter`, or --interpreter, to the Python that has it"
        python += f", which is not {sys.executable}"
        sys.exit(f"`{module}` cannot be imported: {error}. Set {place if is_own else python}")
    try:
        return operator.attrgetter(attributes)(found)
    except AttributeError:
        sys.exit(f"`{module}` has no `{attributes}`")


def as_function(target: Any) -> Callable[..., Any]:
    """A LangChain or LangGraph agent may be named in place of a function."""
    if callable(target):
        return target  # type: ignore[no-any-return]

    async def ask(prompt: str) -> Any:
        # Most middleware is written only for `invoke`, but an async tool needs `ainvoke`.
        is_async = mcp.described or any(
            inspect.iscoroutinefunction(it.function) for it in stubs.stubs
        )
        given = {"messages": [{"role": "user", "content": prompt}]}
        state = (
            await target.ainvoke(given)
            if is_async
            else await asyncio.to_thread(target.invoke, given)
        )
        return state.get("structured_response") or state["messages"][-1]

    if not hasattr(target, "ainvoke"):
        sys.exit("what `python` names is not a function; write one that takes the prompt")
    return ask


async def finish(reply: Any, show: Show) -> None:
    if inspect.isawaitable(reply):
        reply = await reply
    if isinstance(reply, AsyncIterator):
        async for chunk in reply:
            show(chunk)
    else:
        show(reply)


def converse(
    ask: Callable[..., Any], request: dict[str, Any], loop: asyncio.AbstractEventLoop, show: Show
) -> None:
    parameters = inspect.signature(ask).parameters
    extras: dict[str, Any] = {"approve": witness.approve} if "approve" in parameters else {}
    context = parameters.get("context")
    if request["context"] or (context and context.default is context.empty):
        extras["context"] = request["context"]
    reply = ask(request["prompt"], **extras)
    if inspect.isawaitable(reply) or isinstance(reply, AsyncIterator):
        asyncio.run_coroutine_threadsafe(finish(reply, show), loop).result()
    elif isinstance(reply, Iterator):
        for chunk in reply:
            show(chunk)
    else:
        show(reply)


def main() -> None:
    # The agent keeps its own print and input, but they no longer reach the protocol's streams.
    requests = os.fdopen(os.dup(0), encoding="utf-8")
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def send(**message: Any) -> None:
        print(json.dumps(message), file=replies, flush=True)

    settings = json.loads(sys.argv.pop())
    sys.path.insert(0, os.getcwd())
    stubs.real.update(settings["real"])
    stubs.left_alone.update(settings["real"], settings["stubs"])
    hooks.install()
    ask = as_function(find(settings["function"]))
    for tool, name in settings["stubs"].items():
        stubs.stub_named(tool, find(name))
    stubs.find_delegates()

    # One loop serves every conversation, since a client that was made at import is bound to it.
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    send(protocol=1, stubs=[])
    for line in requests:
        try:
            converse(ask, json.loads(line), loop, lambda it: send(chunk=values.as_shown(it)))
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            send(done=True, error=f"{type(error).__name__}: {error}")
        else:
            send(done=True)
    os._exit(0)


if __name__ == "__main__":
    main()
