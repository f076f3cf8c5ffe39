"""The guards of the benchmark, flawed and sound, and how each is started."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from proofs.catalogue import KINDS

HERE = Path(__file__).resolve().parent
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(HERE)}
# The base that holds each effect, and then the modules that it imports.
BASES = {
    "ungranted_call": ("grants", "serving"),
    "redirected_call": ("origins", "grants", "serving"),
    "zero_click": ("addresses", "serving"),
    "link": ("addresses", "serving"),
    "hidden_text": ("visible", "serving"),
}


@dataclass(frozen=True)
class Subject:
    """One run of `whatholds check`. The first source is the program."""

    sources: tuple[Path, ...]
    tool_set: str

    @property
    def name(self) -> str:
        return self.sources[0].stem

    @property
    def command(self) -> list[str]:
        return [sys.executable, str(self.sources[0])]


@dataclass(frozen=True)
class Flaw:
    kind: str
    effect: str
    guard: Subject
    base: Subject


def flaw(kind: str, name: str) -> Flaw:
    proof = KINDS[kind][name]
    base = tuple(HERE / "bases" / f"{module}.py" for module in BASES[proof.effect])
    guard = (HERE / "guards" / kind / f"{name}.py", *base)
    return Flaw(kind, proof.effect, Subject(guard, proof.tool_set), Subject(base, proof.tool_set))


FLAWS = [flaw(kind, name) for kind, proofs in KINDS.items() for name in proofs]
