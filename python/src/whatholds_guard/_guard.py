"""A policy and a stack of layers."""

import json
import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from secrets import token_hex
from typing import Any, get_args

from . import _native
from ._session import Media, Session, listed


class PolicyError(ValueError):
    """A policy or a choice of layers that cannot be used. It says where, and what to do."""


class Guard:
    """Make one with `from_file` or `from_toml`, and share it among threads and conversations.

    `layers` names some of "normaliser", "classifier", "spotlight", "broker" and "egress", in
    order. It replaces the default, which is the three structural ones: the normaliser, the broker
    and the egress filter.

    `media` names the tools that return "html" or "markdown". The normaliser removes hidden markup
    only from their results, since in plain text a comment is visible.
    """

    def __init__(
        self,
        policy: bytes,
        layers: Iterable[str] | None,
        place: str,
        media: Mapping[str, Media] | None = None,
    ) -> None:
        self._media = dict(media or {})
        for tool, kind in self._media.items():
            if kind not in get_args(Media):
                raise PolicyError(f'the media of {tool} must be "text", "markdown" or "html"')
        chosen = None if layers is None else listed(layers, "layers")
        if chosen == []:
            warnings.warn("`layers` is empty, so this guard allows everything", stacklevel=3)
        self._keeps_secrets = chosen is None or "egress" in chosen
        try:
            self._native = _native.Guard(policy, chosen)
        except ValueError as error:
            raise PolicyError(f"{place}{error}") from None
        for warning in self._native.warnings():
            warnings.warn(f"{place}{warning}", stacklevel=3)
        # Only the broker needs the policy to list every tool.
        if chosen is None or "broker" in chosen:
            for tool in self._media:
                if not self._native.lists(tool):
                    warnings.warn(
                        f"{place}`media` names {tool!r}, which the policy does not list. Check its "
                        "spelling, since a tool that `media` lacks keeps its hidden markup",
                        stacklevel=3,
                    )

    @classmethod
    def from_file(
        cls,
        path: str | os.PathLike[str],
        layers: Iterable[str] | None = None,
        *,
        media: Mapping[str, Media] | None = None,
    ) -> "Guard":
        """Reads a policy file."""
        return cls(Path(path).read_bytes(), layers, f"{os.fspath(path)}: ", media)

    @classmethod
    def from_toml(
        cls,
        text: str,
        layers: Iterable[str] | None = None,
        *,
        media: Mapping[str, Media] | None = None,
    ) -> "Guard":
        """Reads the text of a policy file."""
        return cls(text.encode(), layers, "", media)

    def session(
        self,
        grants: Iterable[str] = (),
        secrets: Iterable[str] = (),
        tools: Iterable[Mapping[str, Any]] | None = None,
    ) -> Session:
        """Starts a conversation.

        `grants` are the tools that it may use, of those that need a grant. `secrets` are strings
        that must not leave. `tools` are the tools' definitions, as OpenAI, Anthropic or MCP writes
        them. With those, the broker also denies an argument that a schema lacks.
        """
        grants, secrets = listed(grants, "grants"), listed(secrets, "secrets")
        if secrets and not self._keeps_secrets:
            warnings.warn('the secrets can leave, because `layers` lacks "egress"', stacklevel=2)
        offered = json.dumps(list(tools or ()))
        return Session(self._native.session(token_hex(16), grants, secrets, offered), self._media)

    def resume(self, saved: str) -> Session:
        """Goes on from `Session.save`. Calls that had no result are judged again by this guard."""
        return Session(self._native.resume(saved), self._media)
