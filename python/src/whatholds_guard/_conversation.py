"""Keeps a session in step with a framework's conversation. Every decision is the session's."""

import dataclasses
import json
import logging
import threading
import uuid
from collections import Counter
from collections.abc import Iterable
from contextvars import ContextVar
from typing import Any

from ._history import Called, Entry, Returned, Said
from ._outcomes import Ruling
from ._protection import Protection
from ._session import Session, written

FORMAT = 1
REFUSED = "Error: this call was refused by the security policy and did not run."
REFUSALS = (REFUSED, "Error: this call was refused by the user and did not run.")

logger = logging.getLogger("whatholds_guard")

# Set while a tool runs, so that an agent which it starts joins the same conversation.
enclosing: ContextVar["Conversation | None"] = ContextVar("whatholds_enclosing", default=None)

# A sub-agent's own protection and grants, which it must satisfy as well.
Restriction = tuple[Protection, list[str]] | None


@dataclasses.dataclass(eq=False)
class Call:
    """A proposed call, from its ruling until its result."""

    ruling: Ruling
    action: str
    has_started: bool = False

    @property
    def refusal(self) -> str:
        return self.ruling.message or REFUSED

    @property
    def reason(self) -> str:
        return "; ".join(made.reason for made in self.ruling.decisions if made.reason)

    def is_for(self, called: Called) -> bool:
        name, arguments, call_id = written(called.name, called.arguments, called.id)
        own = self.ruling
        return (own.name, own.id) == (name, call_id) and is_alike(own._call[1], arguments)


def is_alike(one: str, other: str) -> bool:
    """A resumed session spaces and orders a call's JSON in its own way."""
    try:
        return (
            one == other
            or len({json.dumps(json.loads(it), sort_keys=True) for it in (one, other)}) == 1
        )
    except (ValueError, RecursionError):
        return False


class Conversation:
    def __init__(self, protection: Protection, session: Session, grants: list[str]) -> None:
        self.protection, self.session, self.grants = protection, session, grants
        self.is_shadow = protection.shadow is not None
        self.id = uuid.uuid4().hex
        # Texts in a trusted role that a model may have written, by their digests.
        self.distrusted: set[str] = set()
        self._said: set[str] = set()
        self._settled: Counter[str] = Counter()
        self._tools: dict[str, Any] = {}
        self._has_system = False
        self._calls = [Call(ruling, self._action(ruling)) for ruling in session._open_calls()]
        self._lock = threading.RLock()

    @classmethod
    def start(cls, protection: Protection, grants: list[str]) -> "Conversation":
        conversation = cls(protection, protection.guard.session(secrets=protection.secrets), [])
        conversation.grant(grants)
        return conversation

    def save(self) -> str:
        """A client may be sent an agent's state, so this holds no secret and no raw answer."""
        with self._lock:
            session = json.loads(self.session.save()) | {"secrets": []}
            for message in session["messages"]:
                if message["speaker"] == "assistant" and message["delivered"] is not None:
                    message["text"], message["delivered"] = message["delivered"], None
            session["messages"] = self.protection.without_secrets(session["messages"])
            own = [self.id, sorted(self._said), sorted(self.distrusted), self._settled, self._tools]
            return json.dumps(
                {"format": FORMAT, "session": session, "own": [*own, self._has_system]}
            )

    @classmethod
    def resume(cls, protection: Protection, saved: str) -> "Conversation":
        read = json.loads(saved)
        if read["format"] != FORMAT:
            raise ValueError(
                "a later release of whatholds-guard saved this conversation; upgrade it"
            )
        session = protection.guard.resume(
            json.dumps(read["session"] | {"secrets": protection.secrets})
        )
        self = cls(protection, session, read["session"]["grants"])
        self.id, said, distrusted, settled, self._tools, self._has_system = read["own"]
        self._said, self.distrusted, self._settled = set(said), set(distrusted), Counter(settled)
        return self

    def grant(self, grants: list[str]) -> None:
        self.grants = grants
        self.session.set_grants(grants)
        self._log("system", "", whatholds={"grants": grants})

    @property
    def carryover(self) -> str:
        return self.session._native.carryover()

    def carry(self, earlier: str) -> None:
        self.session._native.catch_up(earlier)

    def assume_the_worst_history(self) -> None:
        self.carry(self.protection.guard._native.unknown_history())

    def read(self, history: Iterable[Entry], is_opening: bool = False) -> None:
        """Records what is new. Only at a run's opening can a user's message be from the user."""
        proposals: dict[str, Called] = {}
        met: Counter[str] = Counter()
        with self._lock:
            for entry in history:
                if isinstance(entry, Said):
                    self._hear(entry, is_opening)
                elif isinstance(entry, Called):
                    proposals[entry.id] = entry
                else:
                    # Some providers give every turn's first call the same id.
                    met[entry.id] += 1
                    if met[entry.id] > self._settled[entry.id]:
                        self._settle(proposals.get(entry.id), entry)

    def _hear(self, said: Said, is_opening: bool) -> None:
        key = f"{said.role} {said.digest}"
        if not said.text or key in self._said or (said.role == "assistant" and not is_opening):
            return
        self._said.add(key)
        if said.role == "assistant":
            self.session.answer(said.text)
            return
        is_own = not said.is_marked and said.digest not in self.distrusted
        if is_own and said.role == "system":
            # A prompt that changes after an untrusted read may quote it, or only hold the time.
            has_read = "untrusted" in json.loads(self.carryover)["labels"]
            if is_opening or not has_read or not self._has_system:
                self.session.system(said.text)
                self._log("system", said.text)
            else:
                self.distrusted.add(said.digest)
            self._has_system = True
        elif is_own and is_opening:
            self.session.user(said.text)
            self._log("user", said.text)
        elif said.role == "user" or said.is_marked:
            self.distrusted.add(said.digest)
            self.retrieved("message", said.text)

    def _settle(self, called: Called | None, returned: Returned) -> None:
        """Takes in a result that did not come through this object."""
        call = next((it for it in self._calls if it.ruling.id == returned.id), None)
        if call and call.action == "allow":
            self.result(call, returned.text)
            return
        if call:
            self.refuse(call)
            return
        self._settled[returned.id] += 1
        if called is None:
            self.retrieved("tool", returned.text)
        elif not returned.was_refused and returned.text not in REFUSALS:
            self.session.observe(called.name, called.arguments, returned.text)
            self._log_call(called)
            self._log("tool", returned.text, tool_call_id=called.id)

    def pass_over(self, call_id: str) -> None:
        """For a call that runs no tool, such as the form of an answer."""
        self._settled[call_id] += 1

    def instructions(self) -> str:
        """What the layers add to the system prompt."""
        return "" if self.is_shadow else self.session.system("").strip()

    def offer(self, name: str, description: str, parameters: Any) -> tuple[str, Any]:
        """Makes a tool known, and returns the description and the schema to give the model."""
        tool = {"name": name, "description": description, "parameters": parameters}
        with self._lock:
            if self._tools.get(name) != tool:
                self._tools[name] = tool
                self.session._native.set_tools(json.dumps(list(self._tools.values())))
                self._log("system", "", whatholds={"tools": [tool]})
        screened = tool if self.is_shadow else self.session.tool(tool)["function"]
        return screened["description"], screened["parameters"]

    def offer_name(self, name: str) -> None:
        """For a tool whose schema is not at hand."""
        if name not in self._tools:
            self.offer(name, "", {})

    def offer_unchecked(self, name: str) -> None:
        """For a tool whose calls never reach us, as when the provider runs it."""
        if name not in self._tools:
            self.offer_name(name)
            if not self.is_shadow and not self.session.review(name, {}):
                del self._tools[name]
                raise ValueError(
                    f"the guard cannot see the calls of the tool `{name}`. Take it off the agent, "
                    f"or accept any call to it with an empty [tools.{name}] table in the policy"
                )
            self.session.observe(name, {}, "")

    def propose(self, turn: Iterable[Called], also: Restriction = None) -> list[Call]:
        """Rules on the calls of one turn, in order. Asking again gives the same rulings."""
        calls: list[Call] = []
        with self._lock:
            for called in turn:
                waiting = (it for it in self._calls if not it.has_started and it not in calls)
                known = next((it for it in waiting if it.is_for(called)), None)
                calls.append(known or self._rule(called, also))
        return calls

    def begin(self, called: Called, also: Restriction = None) -> Call:
        """The ruling on a call that is about to run. Each ruling serves one run."""
        with self._lock:
            [call] = self.propose([called], also)
            call.has_started = True
            return call

    def running(self, called: Called) -> Call | None:
        return next((it for it in list(self._calls) if it.has_started and it.is_for(called)), None)

    def _rule(self, called: Called, also: Restriction) -> Call:
        own = also and self._review_as(also, called)
        if own is not None and own.action == "deny":
            call = Call(own, "deny")
        else:
            ruling = self.session.authorise(called.name, called.arguments, called.id)
            call = Call(ruling, self._action(ruling))
            if own is not None and own.action == "ask" and call.action == "allow":
                call.action = "ask"
        self._calls.append(call)
        self._log_call(called, call.ruling)
        if not call.ruling:
            rules = ", ".join(made.rule or made.layer for made in call.ruling.decisions)
            mode = "would " if self.is_shadow else ""
            logger.warning("%s%s %r (%s)", mode, call.ruling.action, called.name, rules)
        return call

    def _review_as(self, also: tuple[Protection, list[str]], called: Called) -> Ruling | None:
        protection, grants = also
        if protection is self.protection or protection.shadow is not None:
            return None
        changes = {"grants": grants, "secrets": protection.secrets}
        session = protection.guard.resume(json.dumps(json.loads(self.session.save()) | changes))
        ruling = session.review(called.name, called.arguments)
        ruling._call = written(called.name, called.arguments, called.id)
        return ruling

    def _action(self, ruling: Ruling) -> str:
        return "allow" if self.is_shadow else ruling.action

    def approve(self, call: Call) -> None:
        with self._lock:
            if call.action == "ask":
                call.action = "allow"
                call.ruling = call.ruling or self.session.approve(call.ruling)

    def refuse(self, call: Call) -> str:
        """Ends a call that will not run, and returns what the model is told."""
        with self._lock:
            if call.ruling.action == "ask" and call.ruling._place is not None:
                call.ruling = self.session.decline(call.ruling)
            call.action = "deny"
            self._end(call)
            return call.refusal

    def result(self, call: Call, text: str) -> str:
        with self._lock:
            self._end(call)
            self._log("tool", text, tool_call_id=call.ruling.id)
            if call.ruling.action == "ask":
                call.ruling = self.session.approve(call.ruling)
            if call.ruling:
                screened = self.session.result(call.ruling, text)
            else:
                screened = self.session.observe(call.ruling.name, call.ruling._call[1], text)
        return text if self.is_shadow else screened.text

    def _end(self, call: Call) -> None:
        self._calls.remove(call)
        self._settled[call.ruling.id or ""] += 1

    def retrieved(self, source: str, text: str) -> str:
        self._log("user", text, trust="untrusted")
        screened = self.session.retrieved(source, text)
        return text if self.is_shadow else screened.text

    def answer(self, text: str) -> str:
        if not text:
            return text
        screened = self.session.answer(text)
        decisions = [dataclasses.asdict(made) for made in screened.decisions]
        self._log("assistant", text, whatholds={"decisions": decisions})
        return text if self.is_shadow else screened.text

    def _log_call(self, called: Called, ruling: Ruling | None = None) -> None:
        if self.is_shadow:
            name, arguments, call_id = written(called.name, called.arguments, called.id)
            call = {"id": call_id, "function": {"name": name, "arguments": arguments}}
            made = {} if ruling is None else {"action": ruling.action}
            decisions = [
                dataclasses.asdict(it) for it in ([] if ruling is None else ruling.decisions)
            ]
            self._log(
                "assistant", None, tool_calls=[call], whatholds={**made, "decisions": decisions}
            )

    def _log(self, role: str, content: str | None, **more: Any) -> None:
        self.protection.log({"session_id": self.id, "role": role, "content": content, **more})


def joined(own: Protection | None) -> Conversation | None:
    """The conversation of the tool that is running, unless it only watches and `own` refuses."""
    outer = enclosing.get()
    return None if outer and own and outer.is_shadow and own.shadow is None else outer
