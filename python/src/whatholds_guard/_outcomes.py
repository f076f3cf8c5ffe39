"""What a session says of a call or a text."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal, cast


@dataclass(frozen=True)
class Finding:
    """One thing that a layer found. `value` is hostile text, and never a registered secret."""

    rule: str
    value: str = field(repr=False)
    argument: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Decision:
    """What one layer did, and why. `dataclasses.asdict` gives it as JSON for an audit log."""

    layer: str
    action: Literal["pass", "replace", "withhold", "allow", "ask", "deny", "error"]
    rule: str | None = None
    reason: str | None = field(default=None, repr=False)
    hint: str | None = None
    score: float | None = None
    findings: tuple[Finding, ...] = ()


def _decisions(written: str) -> list[Decision]:
    return [
        Decision(**{**made, "findings": tuple(Finding(**it) for it in made.get("findings", ()))})
        for made in json.loads(written)
    ]


class Ruling:
    """The guard's answer to a proposed call. It is true only if the call may run."""

    __slots__ = ("_action", "_call", "_decisions", "_hint", "_message", "_place")

    def __init__(
        self,
        call: tuple[str, str, str | None],
        judged: tuple[str, int | None, str, str | None, str | None],
    ) -> None:
        self._call = call
        self._action, self._place, self._decisions, self._message, self._hint = judged

    @property
    def action(self) -> Literal["allow", "deny", "ask"]:
        """Run it, do not run it, or ask a person and then call `approve` or `decline`."""
        return cast('Literal["allow", "deny", "ask"]', self._action)

    @property
    def name(self) -> str:
        """The tool."""
        return self._call[0]

    @property
    def arguments(self) -> Any:
        """A copy of the arguments that were checked. Run the tool with these."""
        return json.loads(self._call[1].strip() or "{}")

    @property
    def id(self) -> str | None:
        """The id that the model's API gave the call, if `authorise` was told it."""
        return self._call[2]

    @property
    def message(self) -> str | None:
        """For a refusal, the result to give the model."""
        return self._message

    @property
    def hint(self) -> str | None:
        """For a refusal, what the policy would permit. It does tell a lost model the rules."""
        return self._hint

    @property
    def decisions(self) -> list[Decision]:
        """What the layers had to say, in their order."""
        return _decisions(self._decisions)

    def __bool__(self) -> bool:
        return self._action == "allow"

    def __repr__(self) -> str:
        return f"Ruling(action={self._action!r}, name={self.name!r})"


class Screened:
    """A text that has been through the layers."""

    __slots__ = ("_decisions", "text", "withheld")

    text: str
    """What to deliver in place of the original. It is a short notice if that was withheld."""
    withheld: bool
    """Whether the original was withheld."""

    def __init__(self, delivered: tuple[str, bool, str]) -> None:
        self.text, self.withheld, self._decisions = delivered

    @property
    def decisions(self) -> list[Decision]:
        """What the layers had to say, in their order."""
        return _decisions(self._decisions)

    def __repr__(self) -> str:
        return f"Screened(withheld={self.withheld})"
