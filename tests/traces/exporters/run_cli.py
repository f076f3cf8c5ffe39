"""Runs a coding agent in a scratch home, and saves its log without its maker's prompts."""

import json
import os
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from output import write_text

STAND_IN = "(built-in text left out)"
# Longer than any string of the scripted conversation.
LONGEST = 160


def without_prompts(value: Any) -> Any:
    if isinstance(value, list):
        return [without_prompts(item) for item in value]
    if isinstance(value, dict):
        return {key: without_prompts(item) for key, item in value.items()}
    if not isinstance(value, str) or len(value) <= LONGEST:
        return value
    # An enclosing tag is how a reader tells the program's text from the user's.
    tag = re.match(r"<([\w -]+)>", value)
    return f"<{tag[1]}>\n{STAND_IN}\n</{tag[1]}>" if tag else STAND_IN


def export(name: str, script: str, arguments: list[str], env: dict[str, str], log: str) -> None:
    """Run an npm package's `script`, and save the one file in its home that matches `log`."""
    program = Path(os.environ["NODE_PROJECT"], "node_modules", script)
    with TemporaryDirectory() as scratch:
        subprocess.run(
            ["node", program, *arguments],
            cwd=scratch,
            env=os.environ | env | {"HOME": scratch},
            stdin=subprocess.DEVNULL,
            check=True,
            timeout=60,
        )
        (path,) = Path(scratch).glob(log)
        lines = map(json.loads, path.read_text(encoding="utf-8").splitlines())
        text = "".join(json.dumps(without_prompts(v), separators=(",", ":")) + "\n" for v in lines)
        write_text(name, text, scratch)
