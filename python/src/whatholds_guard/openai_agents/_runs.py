"""Finds the conversation that a run belongs to. The SDK has no place in which to keep it."""

import weakref
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import Any

from agents.tool import DEFAULT_APPROVAL_REJECTION_MESSAGE

from .._conversation import Conversation, Restriction, enclosing, joined
from .._history import Called, Entry, Returned, Said
from .._protection import Protection
from .._recent import Recent

MARK = "_whatholds_protection"

# The run whose tools were last listed in this task, which is the one that asks a model next.
current: ContextVar["weakref.ref[Run] | None"] = ContextVar("whatholds_run", default=None)

# By a call at which a run may pause for a person.
waiting: Recent[Conversation] = Recent(1024)
# By the id of a response, or of a conversation, whose history only the provider holds.
continued: Recent[Conversation] = Recent(1024)
# The carryover after a call whose sub-agent used tools, which no history shows.
delegated: Recent[str] = Recent(65536)


class Run:
    def __init__(self, conversation: Conversation, also: Restriction, is_nested: bool) -> None:
        self.conversation, self.also, self.is_nested = conversation, also, is_nested
        self.opening: list[Any] = []
        self.has_opened = self.has_asked_a_model = False

    @staticmethod
    def is_wanted(agent: Any) -> bool:
        return hasattr(agent, MARK) or enclosing.get() is not None

    @classmethod
    def of(cls, agent: Any, context: Any) -> "Run | None":
        """Every context of one run shares its table of approvals, and no other run has that."""
        own: Protection | None = getattr(agent, MARK, None)
        outer = joined(own)
        runs: dict[int, tuple[Any, Run]] = vars(context.usage).setdefault(MARK, Runs())
        key = id(context._approvals)
        if key not in runs and outer:
            also = (own, own.grants_for(context)) if own else None
            runs[key] = context._approvals, cls(outer, also, is_nested=True)
        elif key not in runs and own:
            conversation = Conversation.start(own, own.grants_for(context))
            runs[key] = context._approvals, cls(conversation, None, is_nested=False)
        elif key not in runs:
            return None
        run = runs[key][1]
        # A run that is being restored learns of its input only later.
        run.opening = run.opening or context.turn_input
        return run

    def open(self) -> None:
        """Reads what the caller sent, before any filter or handoff has added to it."""
        if self.opening and not self.has_opened and not self.is_nested:
            history, self.has_opened = list(entries(self.opening)), True
            self.conversation.read(history, is_opening=True)
            self.carry_from(history)

    def read(self, items: Any, earlier: str | None) -> None:
        """`earlier` names a history that the provider holds."""
        if earlier and not self.has_asked_a_model and not self.is_nested:
            self.go_on_from(continued.get(earlier))
        self.has_asked_a_model = True
        history = list(entries(items))
        # A call that a person rejected has met no guardrail.
        for called in (it for it in history if isinstance(it, Called)):
            self.take_over(waiting.pop(called))
        self.open()
        self.conversation.read(history)
        self.carry_from(history)

    def take_over(self, paused: Conversation | None) -> None:
        """A run that is resumed has a new context, but goes on with its old conversation."""
        if paused and paused is not self.conversation and not self.is_nested:
            paused.grant(self.conversation.grants)
            self.conversation = paused

    def go_on_from(self, earlier: Conversation | None) -> None:
        if earlier is None:
            self.conversation.assume_the_worst_history()
        elif earlier is not self.conversation:
            grants = self.conversation.grants
            self.conversation = Conversation.resume(self.conversation.protection, earlier.save())
            self.conversation.grant(grants)

    def carry_from(self, history: list[Entry]) -> None:
        for entry in history:
            if isinstance(entry, Called) and (carried := delegated.get(entry)):
                self.conversation.carry(carried)


class Runs(dict[int, tuple[Any, Run]]):
    """It is kept on a run's usage, so it lives as long as the run. A copy of that starts empty."""

    def __deepcopy__(self, memo: Any) -> "Runs":
        return Runs()

    def __reduce__(self) -> Any:
        return dict, ()


def text_of(content: Any) -> str:
    if isinstance(content, list):
        parts = (
            part.get("text") if isinstance(part, dict) else getattr(part, "text", None)
            for part in content
        )
        return "\n".join(part for part in parts if isinstance(part, str))
    return str(content or "")


def entries(items: str | Iterable[Any]) -> Iterator[Entry]:
    roles: dict[str, Any] = {
        "system": "system",
        "developer": "system",
        "user": "user",
        "assistant": "assistant",
    }
    listed: Any = [{"role": "user", "content": items}] if isinstance(items, str) else items
    for item in listed:
        item = item if isinstance(item, dict) else item.model_dump()
        if item.get("role") in roles:
            yield Said(roles[item["role"]], text_of(item.get("content")))
        elif item.get("type") == "function_call":
            yield Called(item["call_id"], item["name"], item["arguments"])
        elif item.get("type") == "function_call_output":
            text = text_of(item["output"])
            yield Returned(item["call_id"], text, text == DEFAULT_APPROVAL_REJECTION_MESSAGE)
