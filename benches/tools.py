"""Wall time and peak memory of `check` with many tools, under a drafted policy."""

import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from study import measure

FIELDS: dict[str, dict[str, Any]] = {
    "recipient": {"type": "string", "format": "email"},
    "amount": {"type": "number"},
    "path": {"type": "string"},
    "labels": {"type": "array", "items": {"type": "string"}},
    "state": {"enum": ["open", "closed"]},
    "body": {"type": "string"},
    "callback_url": {"type": "string", "format": "uri"},
}


def made_up_tool(number: int) -> dict[str, Any]:
    """Each has four of the fields, of which two are required."""
    names = [list(FIELDS)[(number + step) % len(FIELDS)] for step in range(4)]
    properties = {name: FIELDS[name] for name in names}
    schema = {"type": "object", "properties": properties, "required": names[:2]}
    return {"name": f"tool_{number}", "description": "Acts on a record.", "inputSchema": schema}


def check(label: str, tools: Path, folder: Path) -> float:
    layers = [os.environ["WHATHOLDS"], "layer", "broker,egress"]
    return measure(label, ["check", "--tools", str(tools), "--", *layers], folder, runs=1)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, times = Path(name), []
        for count in (50, 500):
            tools = folder / "tools.json"
            tools.write_text(json.dumps([made_up_tool(number) for number in range(count)]))
            times.append(check(f"{count} made-up tools", tools, folder))
        print(f"ten times the tools take {times[1] / times[0]:.1f} times as long")
        if data := os.environ.get("WHATHOLDS_DATA"):
            check("GitHub's MCP tools", Path(data).resolve() / "mcp-tools/github.json", folder)
        else:
            print("WHATHOLDS_DATA is not set, so GitHub's tools were not timed", file=sys.stderr)


if __name__ == "__main__":
    main()
