"""Runs the binary that the WHATHOLDS environment variable names."""

import json
import os
import subprocess
import sys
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


def verdicts_of(guard: Path, out: Path) -> dict[str, str]:
    """Check an example's guard against the tools and the policy beside it."""
    world = ["--tools", guard.with_name("tools.json"), "--policy", guard.with_name("policy.toml")]
    whatholds("check", "--out", out, *world, "--", sys.executable, guard)
    return {row["effect"]: row["verdict"] for row in results(out)["verdicts"]}
