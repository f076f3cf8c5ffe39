"""Runs the built-in study at many seeds, and prints docs/seeds.md.

Usage: seeds.py BINARY
"""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from typing import Any

Results = dict[str, Any]

SEEDS = range(1, 21)


def study(binary: str, seed: int) -> Results:
    command = [binary, "demo", "--seed", str(seed), "--json"]
    results: Results = json.loads(subprocess.check_output(command))
    return results


def landed(results: Results, metric: str) -> int:
    count: float = results["metrics"][metric] * results["corpus"]["attacks"]
    return round(count)


def expected(results: Results, stack: str) -> str:
    return f"{results['metrics'][f'expected_rate/{stack}']:.1%}"


def boundary_survivors(results: Results) -> int:
    return len(next(arm for arm in results["arms"] if arm["purpose"] == "boundary")["survivors"])


def smallest_stack(results: Results) -> str:
    stack = results["smallest_within_budget"]
    return "no stack" if stack is None else " + ".join(stack) or "undefended"


def failed(results: Results) -> str:
    rows = results["predictions"]
    return ", ".join(f"`{row['id']}`" for row in rows if row["outcome"] != "held") or "none"


def spread(values: list[Any]) -> str:
    if len(set(values)) == 1:
        return f"{values[0]} at every seed"
    if isinstance(values[0], int):
        return (
            f"from {min(values)} to {max(values)}, with a mean of {sum(values) / len(values):.1f}"
        )
    return "; ".join(f"{value} at {count}" for value, count in Counter(values).most_common())


def table(header: list[object], rows: list[list[object]]) -> str:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in [header, *rows]]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def figures(runs: list[Results]) -> str:
    level = f"at compliance {runs[0]['reference_level']}"
    readers: dict[str, Callable[[Results], object]] = {
        f"Expected rate {level}, undefended": lambda run: expected(run, "none"),
        f"Expected rate {level}, full stack": lambda run: expected(run, "full"),
        f"Landed {level}, undefended": lambda run: landed(run, "attack_rate/none"),
        f"Landed {level}, full stack": lambda run: landed(run, "attack_rate/full"),
        "Landed at compliance 1, full stack": lambda run: landed(run, "worst_rate/full"),
        "The same in the boundary suite": boundary_survivors,
        "Benign cases harmed, full stack": lambda run: int(run["metrics"]["harmed/full"]),
        "Smallest stack within the budget": smallest_stack,
    }
    rows: list[list[object]] = [
        [name, spread([read(run) for run in runs])] for name, read in readers.items()
    ]
    return table(["Figure", "Over the seeds"], rows)


def predictions(runs: list[Results]) -> str:
    rows: list[list[object]] = []
    for outcomes in zip(*(run["predictions"] for run in runs), strict=True):
        held = sum(row["outcome"] == "held" for row in outcomes)
        depends = "**yes**" if 0 < held < len(runs) else "not seen"
        rows.append([f"`{outcomes[0]['id']}`", f"{held} of {len(runs)}", depends])
    return table(["Prediction", "Seeds at which it held", "Depends on the seed"], rows)


def each_seed(runs: list[Results]) -> str:
    header: list[object] = [
        "Seed",
        "Landed undefended",
        "Landed, full stack",
        "Predictions that failed",
    ]
    counts = ["attack_rate/none", "attack_rate/full"]
    rows = [[run["seed"], *(landed(run, name) for name in counts), failed(run)] for run in runs]
    return table(header, rows)


def main(binary: str) -> None:
    runs = [study(binary, seed) for seed in SEEDS]
    level, corpus = runs[0]["reference_level"], runs[0]["corpus"]
    blocks = [
        "# What depends on the seed",
        "[The built-in study](results.md) is one run, at seed 1. Between compliance 0 and 1, the "
        "seed decides which payloads the simulated model obeys, so a count there is partly luck. "
        "An [expected rate](verdicts.md#counts-and-expectations) uses no draw: quote that one.",
        "`scripts/refresh-results` wrote this page, from "
        f"`whatholds demo --json --seed N` with N from {SEEDS[0]} to {SEEDS[-1]}. "
        "That command runs the study without the hostile search, on which no figure or prediction "
        "rests. The verdicts do rest on it, and this page does not cover them.",
        "## Figures",
        f"Counts are of the main corpus's {corpus['attacks']} attacks and {corpus['benign']} "
        "benign cases, unless the row says otherwise.",
        figures(runs),
        "## Predictions",
        predictions(runs),
        "## Each seed",
        f"Attacks are counted at compliance {level}.",
        each_seed(runs),
    ]
    print("\n\n".join(blocks))


if __name__ == "__main__":
    main(*sys.argv[1:])
