"""A framework's messages, in the three forms that a conversation needs."""

import hashlib
from dataclasses import dataclass
from typing import Literal

from ._session import Arguments


@dataclass(frozen=True)
class Said:
    role: Literal["system", "user", "assistant"]
    text: str
    # Whether the message itself says that a model or an outsider wrote it.
    is_marked: bool = False

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode(errors="replace")).hexdigest()[:32]


@dataclass(frozen=True)
class Called:
    id: str
    name: str
    arguments: Arguments


@dataclass(frozen=True)
class Returned:
    id: str
    text: str
    was_refused: bool = False


Entry = Said | Called | Returned
