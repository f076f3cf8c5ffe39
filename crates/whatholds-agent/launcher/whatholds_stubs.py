"""Swaps the innermost body of a tool for a call to the witness.

The function's code is replaced in place. So its decorators, its signature and every copy of it
that a framework has taken all stay, and none of them can reach the real body.
"""

from __future__ import annotations

import builtins
import functools
import inspect
import sysconfig
import types
import typing
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import whatholds_values as values
import whatholds_witness as witness

LIBRARIES = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})
AGENT_CLASSES = {"Agent", "AbstractAgent", "Pregel", "AgentExecutor"}
FARTHEST_REFERENCE = 6
JSON_TYPES = {"int": "integer", "float": "number", "bool": "boolean", "str": "string"}


@dataclass
class Stub:
    function: types.FunctionType
    original: types.CodeType
    annotation: Any
    names: list[str] = field(default_factory=list)
    # For a method that many tools share: gives the tool's name from its `self`.
    name_of: Callable[[Any], str] | None = None
    # For a body that is not given plain arguments: gives them from its parameters.
    unpack: Callable[[dict[str, Any]], Any] | None = None
    pack: Callable[[Any], Any] | None = None


real: set[str] = set()
# Those, and the tools that the user has named another stub for.
left_alone: set[str] = set()
# By the number that their new code holds.
stubs: list[Stub] = []


def innermost(body: Any) -> Any:
    for _ in range(64):
        if isinstance(body, functools.partial):
            body = body.func
        elif inspect.ismethod(body):
            body = body.__func__
        elif hasattr(body, "__wrapped__"):
            body = body.__wrapped__
        elif not inspect.isroutine(body) and not inspect.isclass(body) and callable(body):
            body = type(body).__call__
        else:
            break
    return body


def stub_of(function: Any) -> Stub | None:
    found = getattr(function, "__whatholds__", None)
    return found if isinstance(found, Stub) and found.function is function else None


def references(start: Any) -> Iterator[Any]:
    """What a body can reach through its closure, its globals and the tools that they hold."""
    seen: set[int] = set()
    found = [start]
    for _ in range(FARTHEST_REFERENCE):
        level, found = [thing for thing in found if id(thing) not in seen], []
        for thing in level:
            seen.add(id(thing))
            yield thing
            found.extend(held_by(thing))


def held_by(thing: Any) -> list[Any]:
    if isinstance(thing, types.FunctionType):
        stub = stub_of(thing)
        code = stub.original if stub else thing.__code__
        held = list(closure_of(thing).values()) + list(thing.__defaults__ or ())
        if not code.co_filename.startswith(LIBRARIES):
            held += [thing.__globals__.get(name) for name in code.co_names]
        return held
    if isinstance(thing, functools.partial):
        return [thing.func, *thing.args, *thing.keywords.values()]
    if inspect.ismethod(thing):
        return [thing.__func__, thing.__self__]
    if callable(thing) or values.package_of(type(thing)) in values.FRAMEWORKS:
        own = vars(thing) if hasattr(thing, "__dict__") and not inspect.isclass(thing) else {}
        return [] if is_an_agent(thing) else [it for it in own.values() if callable(it)]
    return []


def closure_of(function: types.FunctionType) -> dict[str, Any]:
    cells = zip(function.__code__.co_freevars, function.__closure__ or ())
    return {name: cell.cell_contents for name, cell in cells if cell != types.CellType()}


def is_an_agent(thing: Any) -> bool:
    kinds = [kind for kind in type(thing).__mro__ if values.package_of(kind) in values.FRAMEWORKS]
    return any(kind.__name__ in AGENT_CLASSES for kind in kinds)


def is_for_general_use(function: Any) -> bool:
    """Swapping the code of `requests.get` or `Runnable.invoke` would break more than one tool."""
    if not isinstance(function, types.FunctionType):
        return True
    is_of_a_library = function.__code__.co_filename.startswith((*LIBRARIES, "<frozen"))
    return is_of_a_library and "<locals>" not in function.__qualname__


def stub_tool(name: str, body: Any, parameters: Any = None, **how: Any) -> None:
    """Declares the tool a stub only once its body is swapped."""
    if name in left_alone:
        return
    function = innermost(body)
    is_built_in = values.package_of(function) in values.FRAMEWORKS
    if not stub_of(function):
        wrapped = [stub_of(thing) for thing in references(body)]
        if any(stub and name in stub.names for stub in wrapped):
            # It wraps a tool that is stubbed already, so it is a guard and must stay.
            return
        is_only_this = isinstance(function, types.FunctionType) and "name_of" in how
        if is_for_general_use(function) and not is_only_this:
            witness.declare(name, "unstubbed", parameters, built_in=is_built_in)
            return
    stub = swap(function, name, **how)
    standing = "delegates" if delegates(stub) else "stub"
    witness.declare(name, standing, parameters, built_in=is_built_in)


def stub_named(name: str, body: Any) -> None:
    """For the function that the user names as a tool's `stub`."""
    inner = getattr(body, "func", None) or getattr(body, "coroutine", None) or body
    function = innermost(inner)
    if not isinstance(function, types.FunctionType):
        raise TypeError(f"the `stub` of {name} is not a function that is written in Python")
    schema = schema_of(function)
    swap(function, name)
    witness.declare(name, "stub", schema)


def delegates(stub: Stub) -> bool:
    return any(is_an_agent(thing) for thing in references(stub.function))


def find_delegates() -> None:
    """A tool may name an agent that is defined further down its module."""
    for stub in filter(delegates, stubs):
        for name in set(stub.names) - left_alone:
            witness.declare(name, "delegates")


def schema_of(function: types.FunctionType) -> dict[str, Any]:
    """It serves only for a tool that the model is never shown."""
    properties, required = {}, []
    for name, parameter in inspect.signature(function).parameters.items():
        if name not in ("self", "cls") and parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            kind = getattr(parameter.annotation, "__name__", str(parameter.annotation))
            properties[name] = {"type": JSON_TYPES[kind]} if kind in JSON_TYPES else {}
            required += [name] if parameter.default is parameter.empty else []
    return {"type": "object", "properties": properties, "required": required}


def swap(function: types.FunctionType, name: str, **how: Any) -> Stub:
    stub = stub_of(function)
    if not stub:
        try:
            annotation = typing.get_type_hints(function).get("return")
        except Exception:
            annotation = function.__annotations__.get("return")
        stub = Stub(function, function.__code__, annotation, **how)
        function.__code__ = reporting_code(function.__code__, len(stubs))
        function.__whatholds__ = stub  # type: ignore[attr-defined]
        stubs.append(stub)
    stub.names += [] if name in stub.names else [name]
    return stub


def reporting_code(code: types.CodeType, number: int) -> types.CodeType:
    """Code with the same parameters and free variables, which only reports its parameters."""
    names = iter(code.co_varnames)
    positional = [next(names) for _ in range(code.co_argcount)]
    keywords = [next(names) for _ in range(code.co_kwonlyargcount)]
    rest = [next(names)] if code.co_flags & inspect.CO_VARARGS else []
    more = [next(names)] if code.co_flags & inspect.CO_VARKEYWORDS else []
    listed = [*positional, *(["*" + "".join(rest)] if rest or keywords else []), *keywords]
    listed += ["**" + name for name in more]
    if code.co_posonlyargcount:
        listed.insert(code.co_posonlyargcount, "/")
    named = [f"{name!r}: {name}" for name in positional + keywords] + ["**" + it for it in more]
    is_async = code.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR)
    yields = code.co_flags & (inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR)
    source = f"""
def outer({", ".join(code.co_freevars)}):
    {"async " if is_async else ""}def body({", ".join(listed)}):
        lambda: [{", ".join(code.co_freevars)}]
        given = {{{", ".join(named)}}}, [{"".join("*" + name for name in rest)}]
        {"yield" if yields else "return"} __whatholds_report__({number}, *given)
    return body
""".replace("given", "__whatholds_given__")
    scope: dict[str, Any] = {}
    exec(source, scope)
    new: types.CodeType = scope["outer"](*code.co_freevars).__code__
    place = {"co_filename": code.co_filename, "co_firstlineno": code.co_firstlineno}
    return new.replace(co_name=code.co_name, **place)  # type: ignore[arg-type]


def report(number: int, given: dict[str, Any], rest: list[Any]) -> Any:
    stub = stubs[number]
    names = [stub.name_of(next(iter(given.values())))] if stub.name_of else stub.names
    parameters = inspect.signature(stub.function).parameters
    defaults = [name for name, it in parameters.items() if given.get(name) is it.default]
    given.update((f"argument {place}", value) for place, value in enumerate(rest))
    arguments = stub.unpack(given) if stub.unpack else given
    body = {"tool": names[0], "aliases": names[1:], "defaults": defaults}
    reply = witness.post("/witness", {**body, "arguments": values.as_arguments(arguments)})
    result = values.as_returned(reply, stub.annotation)
    return stub.pack(result) if stub.pack else result


builtins.__whatholds_report__ = report  # type: ignore[attr-defined]
