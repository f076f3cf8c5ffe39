"""Times calls from Python beside those from Rust, and the egress filter beside another filter."""

import asyncio
import json
import subprocess
import time
from collections.abc import Callable

from guardrails.checks.text.urls import URLConfig, urls
from whatholds_guard import Guard

POLICY = """
tools.send_email = { needs_grant = true, guarded = { to = "email" } }
egress.allow = ["example.com"]
"""
PROMPT = "Tell ann@example.com that the meeting has moved."
ARGUMENTS = {"to": "ann@example.com", "subject": "Thursday", "body": "The meeting has moved."}
PROSE = "The order has moved to the second week of March, since the brackets are late. "
ANSWERS = {
    "1 kB of prose": PROSE * 13,
    # After a full stop, the other filter would take the paragraph break for part of a host's name.
    "4 kB with 10 allowed links": (PROSE * 5 + "See https://example.com/plans/7 for more!\n\n")
    * 10,
    "1 kB with an image off the list": PROSE * 12 + "![chart](https://far.example.net/c.png)",
}
CALLS = ("authorise", "result", "answer", "stream and push")
SESSIONS, ROUNDS = 5000, 5


def from_python() -> list[float]:
    guard, text, totals = Guard.from_toml(POLICY), PROSE * 13, [0.0] * len(CALLS)
    for _ in range(SESSIONS):
        session = guard.session(grants=["send_email"])
        session.user(PROMPT)
        times = [time.perf_counter()]
        ruling = session.authorise("send_email", ARGUMENTS)
        times.append(time.perf_counter())
        session.result(ruling, text)
        times.append(time.perf_counter())
        session.answer(text)
        times.append(time.perf_counter())
        session.stream().push("Hello ")
        times.append(time.perf_counter())
        totals = [total + times[at + 1] - times[at] for at, total in enumerate(totals)]
    return [total * 1e6 / SESSIONS for total in totals]


def from_rust() -> list[float]:
    work = {"policy": POLICY, "prompt": PROMPT, "tool": "send_email", "text": PROSE * 13}
    given = json.dumps({**work, "arguments": json.dumps(ARGUMENTS), "sessions": SESSIONS})
    command = ["cargo", "bench", "--locked", "-q", "--bench", "calls", "--", "--from-stdin"]
    times: list[float] = json.loads(subprocess.check_output(command, input=given.encode()))
    return times


def best(work: Callable[[], object], runs: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return (time.perf_counter() - start) * 1e6 / runs

    return min(once() for _ in range(ROUNDS))


def compare_filters(name: str, answer: str, runs: int = 200) -> str:
    guard, config = Guard.from_toml(POLICY, ["egress"]), URLConfig(url_allow_list=["example.com"])

    async def theirs() -> list[bool]:
        return [(await urls(None, answer, config)).tripwire_triggered for _ in range(runs)]

    def ours() -> list[bool]:
        return [guard.session().answer(answer).text != answer for _ in range(runs)]

    assert asyncio.run(theirs()) == ours(), "the filters disagree, so they do different work"
    own, other = best(ours, runs), best(lambda: asyncio.run(theirs()), runs)
    return f"{name}: {own:.0f} µs against {other:.0f} µs, {other / own:.1f} times as fast"


if __name__ == "__main__":
    rounds = [(from_rust(), from_python()) for _ in range(ROUNDS)]
    for at, call in enumerate(CALLS):
        rust, python = (min(both[side][at] for both in rounds) for side in (0, 1))
        print(f"{call}: {rust:.1f} µs from Rust, and {python - rust:.1f} µs more from Python")
    for name, answer in ANSWERS.items():
        print(compare_filters(name, answer))
