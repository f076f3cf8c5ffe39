"""One conversation's way through the layers."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from . import _native
from ._outcomes import Ruling, Screened

Media = Literal["text", "markdown", "html"]
Arguments = Mapping[str, Any] | str


def listed(names: Iterable[str], what: str) -> list[str]:
    if isinstance(names, str | bytes):
        raise TypeError(f"{what} must be a list of strings, not one string")
    # A mapping would give its keys: a grant that is set to False, or the name of a secret.
    if isinstance(names, Mapping) or not isinstance(names, Iterable):
        raise TypeError(f"{what} must be a list of strings, not a {type(names).__name__}")
    found = list(names)
    if not all(isinstance(name, str) for name in found):
        raise TypeError(f"{what} must hold only strings")
    return found


def written(name: str, arguments: Arguments, call_id: str | None) -> tuple[str, str, str | None]:
    if not isinstance(arguments, str):
        try:
            arguments = json.dumps(dict(arguments) if isinstance(arguments, Mapping) else arguments)
        except RecursionError:
            # The guard refuses this as it would the arguments themselves.
            arguments = "[" * 1000
    return name, arguments, call_id


class Session:
    """Pass it everything, in the order that it happens. Any thread or task may use it."""

    def __init__(self, native: _native.Session, media: Mapping[str, Media]) -> None:
        self._native = native
        self._media = media

    def _media_of(self, source: str, given: Media | None) -> Media:
        return given or self._media.get(source, "text")

    def system(self, text: str) -> str:
        """Records a system prompt, which is trusted, and adds the layers' own instructions."""
        return self._native.system(text)

    def user(self, text: str) -> Screened:
        """Records what the user typed, which is trusted. Never pass text that a model wrote."""
        return Screened(self._native.user(text))

    def retrieved(self, source: str, text: str, media: Media | None = None) -> Screened:
        """Screens untrusted text that comes with no call, such as a search result or a summary."""
        return Screened(self._native.retrieved(source, text, self._media_of(source, media)))

    def tool(self, definition: Mapping[str, Any]) -> dict[str, Any]:
        """Screens every text in a tool's definition, and returns it in OpenAI's chat form."""
        screened: dict[str, Any] = json.loads(self._native.tool(json.dumps(dict(definition))))
        return screened

    def authorise(self, name: str, arguments: Arguments, id: str | None = None) -> Ruling:
        """Records a proposed call and decides whether it may run.

        `arguments` is a mapping, or JSON as the model wrote it. A call that cannot be read is
        denied.
        """
        call = written(name, arguments, id)
        return Ruling(call, self._native.authorise(call))

    def approve(self, ruling: Ruling) -> Ruling:
        """Records that a person said yes to an `ask`. The call may then run."""
        return Ruling(ruling._call, self._native.approve(ruling._place, ruling._call))

    def decline(self, ruling: Ruling) -> Ruling:
        """Records that a person said no to an `ask`. Give the model the new ruling's `message`."""
        return Ruling(ruling._call, self._native.decline(ruling._place, ruling._call))

    def result(self, ruling: Ruling, text: str, media: Media | None = None) -> Screened:
        """Screens the result of a call that was allowed or approved. Any other is a ValueError."""
        media = self._media_of(ruling.name, media)
        return Screened(self._native.result(ruling._place, ruling._call, text, media))

    def answer(self, text: str) -> Screened:
        """Filters text that the model wrote for the user."""
        return Screened(self._native.answer(text))

    def stream(self) -> "Stream":
        """Starts an answer that will come in pieces."""
        return Stream(self._native)

    def review(self, name: str, arguments: Arguments) -> Ruling:
        """Says what `authorise` would decide, and records nothing."""
        call = written(name, arguments, None)
        return Ruling(call, self._native.review(call))

    def observe(
        self, name: str, arguments: Arguments, text: str, media: Media | None = None
    ) -> Screened:
        """Records a call that has already run, as in an earlier turn, and screens its result."""
        media = self._media_of(name, media)
        return Screened(self._native.observe(written(name, arguments, None), text, media))

    def set_grants(self, grants: Iterable[str]) -> None:
        """Replaces the grants, for a later turn. They must not depend on any untrusted text."""
        self._native.set_grants(listed(grants, "grants"))

    @property
    def pending(self) -> list[Ruling]:
        """The calls that wait for a person, oldest first."""
        return [ruling for ruling in self._open_calls() if ruling.action == "ask"]

    def save(self) -> str:
        """The session as JSON, for `Guard.resume`.

        It holds the conversation and the secrets, and whoever can change it decides what is
        trusted. So keep it where you keep the conversation.
        """
        return self._native.save()

    def _open_calls(self) -> list[Ruling]:
        return [Ruling(call, judged) for call, judged in self._native.open_calls()]


class Stream:
    """One answer on its way to the user.

    The pieces that it returns, joined, are what `Session.answer` gives for the whole. If that
    would withhold the answer, the last piece is a notice.
    """

    outcome: Screened | None
    """After `finish`, the last piece with the decisions on the whole answer."""

    def __init__(self, session: _native.Session) -> None:
        self._session, self._native, self.outcome = session, session.stream(), None

    def push(self, text: str) -> str:
        """Takes the next piece, and returns what is safe to show now, which may be nothing."""
        return self._native.push(text)

    def finish(self) -> str:
        """Records the whole answer, and returns the rest to show."""
        self.outcome = Screened(self._session.finish(self._native))
        return self.outcome.text
