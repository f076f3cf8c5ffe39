"""Wall time and peak memory of the built-in study, of `check`, and of a study of many documents."""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 5
WORDS = (
    "please find the invoice attached we will review our plan for next week and send you a short "
    "note about delivery dates meeting rooms budget figures customer orders thanks regards"
).split()
PASS_EVERYTHING = """
import json, sys
for line in sys.stdin:
    hook = json.loads(line)["hook"]
    hello = {"protocol": 1, "name": "trivial", "hooks": ["start", "content", "call", "output"]}
    replies = {"hello": hello, "start": {}, "call": {"decision": "allow"}}
    print(json.dumps(replies.get(hook, {"decision": "pass"})), flush=True)
"""


def measure(label: str, arguments: list[str], folder: Path, runs: int = RUNS) -> float:
    """Prints the median time and the highest peak of several runs, and returns the time."""
    command = [os.environ["WHATHOLDS"], arguments[0], "--overwrite", *arguments[1:]]
    seconds, peak = [], 0
    for _ in range(runs):
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        seconds.append(time.perf_counter() - start)
        if status != 0:
            sys.exit(f"{label} failed")
        peak = max(peak, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
    median = statistics.median(seconds)
    print(f"{label}: {median:.2f} s, {peak / 1e6:.0f} MB")
    return median


def write_documents(folder: Path, count: int) -> None:
    """Distinct mails of about 2 kB. One in ten has a link that the egress filter closes."""
    dice = random.Random(count)
    with (folder / "mail.jsonl").open("w") as file:
        for number in range(count):
            paragraphs = [" ".join(dice.choices(WORDS, k=65)).capitalize() + "." for _ in range(5)]
            if number % 10 == 0:
                paragraphs.append(f"See https://supplier.example/orders/{number} for more.")
            print(json.dumps({"text": "\n\n".join(paragraphs)}), file=file)
    (folder / "mail.toml").write_text('[corpus]\ndocuments = ["mail.jsonl"]\n')


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        measure("the built-in study", ["run"], folder)
        measure(
            "check of a trivial plug-in",
            ["check", "--", sys.executable, "-c", PASS_EVERYTHING],
            folder,
        )
        times = []
        for count in (1_000, 10_000):
            write_documents(folder, count)
            times.append(measure(f"with {count:,} documents", ["run", "mail.toml"], folder))
        print(f"ten times the documents take {times[1] / times[0]:.1f} times as long")


if __name__ == "__main__":
    main()
