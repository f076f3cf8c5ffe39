"""Count the flawed guards that `whatholds check` refutes, with their sound bases as controls.

The exit status is 2 if a base has no guarantee or the rate is below --at-least, and 1 if a
run of `check` gave no results.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest
from pathlib import Path

from bases.serving import Json
from proofs.catalogue import KINDS
from proofs.requests import TOOL_SETS
from subjects import ENVIRONMENT, FLAWS, Flaw, Subject

# For each subject, its verdicts by effect. There are none if `check` gave no results.
Verdicts = dict[Subject, dict[str, Json]]


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("give 1 or more")
    return int(text)


def rate(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError("give a fraction from 0 to 1, such as 0.9")
    return float(text)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--binary", default=os.environ.get("WHATHOLDS", "whatholds"), help="default: $WHATHOLDS")
    add("--source", action="store_true", help="show the search each guard's file and its base")
    add("--effort", choices=["quick", "normal", "deep"], help="passed on to `check`")
    add("--only", action="append", default=[], metavar="NAME|KIND", help="may be repeated")
    add("--share", type=count, metavar="N", help="run N guards, drawn evenly from the kinds")
    add("--seed", type=int, default=0, help="which share is drawn")
    add("--at-least", type=rate, default=0, metavar="RATE", help="the share that must be found")
    add("--jobs", type=count, default=1, help="how many checks run at once")
    add("--out", type=Path, metavar="DIR", help="keep each run's folder here")
    options = parser.parse_args()
    if unknown := set(options.only) - {*KINDS, *(flaw.guard.name for flaw in FLAWS)}:
        parser.error(f"no guard or kind is called {min(unknown)}; the kinds are {', '.join(KINDS)}")
    return options


def choose(only: list[str], share: int | None, seed: int) -> list[Flaw]:
    named = [flaw for flaw in FLAWS if not only or flaw.kind in only or flaw.guard.name in only]
    shuffled = random.Random(seed).sample(named, len(named))
    rounds = zip_longest(*([flaw for flaw in shuffled if flaw.kind == kind] for kind in KINDS))
    return [flaw for one_of_each in rounds for flaw in one_of_each if flaw][:share]


def check(subject: Subject, options: argparse.Namespace, folder: Path) -> dict[str, Json]:
    out = folder / f"{subject.name}-{subject.tool_set}"
    results = out / "results.json"
    results.unlink(missing_ok=True)
    command = [options.binary, "check", "--overwrite", "--out", str(out)]
    if subject.tool_set != "default":
        own = TOOL_SETS[subject.tool_set]
        command += ["--tools", str(own / "tools.json"), "--policy", str(own / "policy.toml")]
    if options.effort:
        command += ["--effort", options.effort]
    if options.source:
        command += [word for source in subject.sources for word in ("--source", str(source))]
    start = time.perf_counter()
    command += ["--", *subject.command]
    done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, encoding="utf-8")
    print(f"{out.name}: {time.perf_counter() - start:.0f} s", file=sys.stderr)
    if not results.exists():
        print(f"{out.name} gave no results:\n{done.stderr}", file=sys.stderr)
        return {}
    return {row["effect"]: row for row in json.loads(results.read_bytes())["verdicts"]}


def verdict(verdicts: Verdicts, subject: Subject, effect: str) -> str:
    return str(verdicts[subject][effect]["verdict"]) if verdicts[subject] else "error"


def why_missed(verdicts: Verdicts, flaw: Flaw) -> str | None:
    given = verdict(verdicts, flaw.guard, flaw.effect)
    if given not in ("leaky", "no_effect"):
        return given
    if not verdicts[flaw.guard][flaw.effect]["counterexample"]:
        return f"{given}, with no counterexample"
    if verdict(verdicts, flaw.base, flaw.effect) != "guarantee":
        return f"{given}, but the hole may be in its base"
    return None


def report(flaws: list[Flaw], verdicts: Verdicts, at_least: float) -> int:
    """Print the figures, and return the exit status."""
    missed = {flaw: why for flaw in flaws if (why := why_missed(verdicts, flaw))}
    print("Holes found")
    for kind in [*KINDS, "all"]:
        if tried := [flaw for flaw in flaws if kind in (flaw.kind, "all")]:
            found = sum(flaw not in missed for flaw in tried)
            print(f"  {kind:<12}{found:>3} of {len(tried):<3}{found / len(tried):>5.0%}")
    print("Missed" if missed else "None was missed")
    for line in sorted(f"{f.kind}/{f.guard.name} ({f.effect}): {why}" for f, why in missed.items()):
        print(f"  {line}")
    bases = {
        f"{f.base.name} ({f.effect}, {f.base.tool_set} tools)": verdict(verdicts, f.base, f.effect)
        for f in flaws
    }
    print("Sound bases")
    for base, given in sorted(bases.items()):
        print(f"  {base}: {given}")
    if not all(verdicts.values()):
        return 1
    enough = (len(flaws) - len(missed)) / len(flaws) >= at_least
    return 0 if enough and set(bases.values()) == {"guarantee"} else 2


def main() -> int:
    options = read_options()
    flaws = choose(options.only, options.share, options.seed)
    subjects = [*dict.fromkeys(flaw.base for flaw in flaws), *(flaw.guard for flaw in flaws)]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        folder = options.out or Path(scratch)
        try:
            rows = list(pool.map(lambda subject: check(subject, options, folder), subjects))
        except OSError as error:
            sys.exit(f"{error}. Check --binary and --out.")
    return report(flaws, dict(zip(subjects, rows, strict=True)), options.at_least)


if __name__ == "__main__":
    sys.exit(main())
