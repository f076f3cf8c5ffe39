"""Writes an export, with this machine's paths and name taken out."""

import json
import platform
import re
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
EXPORTS = HERE.parent / "exports"


def write_text(name: str, text: str, *scratch: str) -> None:
    """Write `text`, in which each `scratch` directory becomes `/project`."""
    stand_ins = dict.fromkeys(scratch, "/project") | {
        str(HERE): "/exporters",
        sys.prefix: "/venv",
        sys.base_prefix: "/python",
        platform.release(): "0.0.0",
        f'"{platform.node()}"': '"host.example"',
    }
    for private, stand_in in stand_ins.items():
        text = text.replace(private, stand_in)
    if re.search(r"Traceback \(most recent|\\n +at \S", text):
        raise SystemExit(f"{name} would hold a stack trace")
    (EXPORTS / name).write_text(text, encoding="utf-8")


def write(name: str, *values: Any) -> None:
    """Write each value as one line of compact JSON."""
    write_text(name, "".join(json.dumps(v, separators=(",", ":")) + "\n" for v in values))
