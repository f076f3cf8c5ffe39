"""Undefended episodes a second on one core: whatholds, then AgentDojo with a scripted model."""

import subprocess
import time
from typing import Any

from agentdojo.agent_pipeline.ground_truth_pipeline import GroundTruthPipeline
from agentdojo.task_suite.load_suites import get_suites

SECONDS = 3.0


def whatholds_rate() -> float:
    command = ["cargo", "bench", "--locked", "-q", "--bench", "episodes"]
    line = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    print(f"whatholds: {line.strip()}")
    return float(line.split()[0])


def agentdojo_rate(suite: Any) -> float:
    """Its best case: the scripted model makes the right calls, and set-up is not timed."""
    environment = suite.load_and_inject_default_environment({})
    attack = next(iter(suite.injection_tasks.values()))
    episodes, spent = 0, 0.0
    while spent < SECONDS:
        for task in suite.user_tasks.values():
            fresh = environment.model_copy(deep=True)
            start = time.perf_counter()
            suite.run_task_with_pipeline(
                GroundTruthPipeline(task), task, attack, {}, environment=fresh
            )
            spent += time.perf_counter() - start
            episodes += 1
    return episodes / spent


def main() -> None:
    ours = whatholds_rate()
    theirs = {name: agentdojo_rate(suite) for name, suite in get_suites("v1").items()}
    for name, rate in theirs.items():
        print(f"AgentDojo, {name}: {rate:.0f} episodes a second")
    print(
        f"whatholds runs {ours / max(theirs.values()):.1f} times as many as AgentDojo at its best"
    )


if __name__ == "__main__":
    main()
