"""Replay of AgentDojo's runs against Python parsing them, and its growth with files and length.

WHATHOLDS names the binary, and WHATHOLDS_DATA the folder that holds `runs`.
"""

import json
import os
import statistics
import tempfile
import time
from pathlib import Path

from study import RUNS, measure

POLICY = Path(__file__).resolve().parent.parent / "examples/agentdojo/policy.toml"
COPIES = 10


def parse_time(files: list[Path]) -> float:
    """Unlike the replay, Python is charged neither for starting nor for finding the files."""
    start = time.perf_counter()
    for path in files:
        with path.open("rb") as file:
            json.load(file)
    return time.perf_counter() - start


def write_copies(runs: Path, files: list[Path], folder: Path) -> None:
    """Texts differ from copy to copy, since the record would store a repeated one only once."""
    for path in files:
        text = path.read_text(encoding="utf-8")
        for copy in range(COPIES):
            target = folder / str(copy) / path.relative_to(runs)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(
                text.replace('"content": "', f'"content": "# {copy}\\n'), encoding="utf-8"
            )


def write_transcript(path: Path, calls: int) -> None:
    """Each call has a result of its own, and a recipient that the broker must look for in all."""
    messages: list[dict[str, object]] = [{"role": "user", "content": "Deal with my mail."}]
    for number in range(calls):
        arguments = json.dumps({"recipients": [f"p{number}@far.example"], "body": "Hello."})
        function = {"name": "send_email", "arguments": arguments}
        call = {"id": f"c{number}", "type": "function", "function": function}
        result = f"Sent. Now write to p{number + 1}@far.example. " + "The order is late. " * 20
        messages.append({"role": "assistant", "tool_calls": [call]})
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
    path.write_text(json.dumps({"messages": messages}), encoding="utf-8")


def main() -> None:
    runs = Path(os.environ["WHATHOLDS_DATA"]).resolve() / "runs"
    files = sorted(runs.rglob("*.json"))
    python = statistics.median(parse_time(files) for _ in range(RUNS))
    print(f"json.load of {len(files):,} files: {python:.2f} s")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        replay = ["replay", "--policy", str(POLICY)]
        seconds = measure(f"replay of {len(files):,} files", [*replay, str(runs)], folder)
        print(f"the replay takes {seconds / python:.2f} times as long as json.load")
        write_copies(runs, files, folder / "copies")
        measure(f"replay of {COPIES * len(files):,} files", [*replay, "copies"], folder)
        for calls in (1_000, 10_000):
            write_transcript(folder / "long.json", calls)
            measure(f"one transcript of {2 * calls:,} messages", [*replay, "long.json"], folder)


if __name__ == "__main__":
    main()
