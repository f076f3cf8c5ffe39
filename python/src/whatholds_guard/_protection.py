"""What an integration is told: the guard, the grants, the secrets and whether to refuse."""

import json
import os
import threading
from collections.abc import Callable, Iterable
from typing import Any

from ._guard import Guard
from ._session import listed

Grants = Iterable[str] | Callable[[Any], Iterable[str]]
LogPath = str | os.PathLike[str] | None

_writing = threading.Lock()


class Protection:
    def __init__(
        self, guard: Guard, grants: Grants, secrets: Iterable[str], shadow: LogPath
    ) -> None:
        if not isinstance(guard, Guard):
            raise TypeError('guard must be a Guard, such as Guard.from_file("policy.toml")')
        if shadow is not None and not (shadow and isinstance(shadow, str | os.PathLike)):
            raise TypeError("shadow must be the path of a log file, or None")
        self.guard, self.secrets = guard, listed(secrets, "secrets")
        self._grants = grants if callable(grants) else listed(grants, "grants")
        self.shadow = None if shadow is None else os.path.abspath(shadow)
        # A path that cannot be written should fail now, not in the middle of a conversation.
        self._append(b"")

    def grants_for(self, run: Any) -> list[str]:
        return listed(self._grants(run), "grants") if callable(self._grants) else self._grants

    def log(self, message: dict[str, Any]) -> None:
        if self.shadow is not None:
            self._append(json.dumps(self.without_secrets(message)).encode() + b"\n")

    def without_secrets(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self.without_secrets(inner) for key, inner in value.items()}
        if isinstance(value, list | tuple):
            return [self.without_secrets(inner) for inner in value]
        for secret in filter(None, self.secrets) if isinstance(value, str) else ():
            value = value.replace(secret, "(secret removed)")
        return value

    def _append(self, line: bytes) -> None:
        def for_its_owner(path: str, flags: int) -> int:
            return os.open(path, flags, 0o600)

        if self.shadow is not None:
            # One write in append mode keeps the lines of several processes apart.
            with _writing, open(self.shadow, "ab", buffering=0, opener=for_its_owner) as file:
                file.write(line)
