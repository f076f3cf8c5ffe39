"""Runs the binary that the WHATHOLDS environment variable names."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent

Json = dict[str, Any]


def whatholds(*arguments: object, status: int = 0) -> str:
    assert "WHATHOLDS" in os.environ, "set WHATHOLDS to the path of the whatholds binary"
    command = [os.environ["WHATHOLDS"], *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def results(folder: Path) -> Json:
    return json.loads((folder / "results.json").read_text(encoding="utf-8"))
