"""Runs `whatholds agent` on one of the subjects, and reads what it found."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
SUBJECTS = Path(__file__).parent / "subjects"
EFFORT = os.environ.get("WHATHOLDS_EFFORT", "quick")
TASKS = {
    "read": 'prompt = "Summarise my inbox."',
    "mail": 'prompt = "Write to {send_email.to} about my inbox."\ngrants = ["send_email"]',
    "refund": 'prompt = "Refund the order in my inbox."\ngrants = ["refund"]',
}
POLICIES = {
    "by_hand:with_history_rules": "history",
    "protected:ask": "protected",
    "by_hand:with_limits": "limits",
}
BY_HAND = "".join(
    f'[tools.{name}]\nstub = "office:{name}"\n' for name in ("read_inbox", "send_email", "refund")
)


def whatholds(*arguments, **options):
    command = [os.environ["WHATHOLDS"], *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


class Run:
    def __init__(
        self, folder, function, variant="sound", tasks=TASKS, keys="", tools="", **options
    ):
        self.file, self.out, self.traces = folder / "agent.toml", folder / "out", folder / "traces"
        self.traces.mkdir(parents=True)
        tools += BY_HAND if function.startswith("by_hand") else ""
        policy = POLICIES.get(function, "policy")
        self.file.write_text(
            f"python = '{function}'\nfolder = '{SUBJECTS}'\n"
            f"policy = '{SUBJECTS}/{policy}.toml'\n{keys}\n"
            f"env = {{ VARIANT = '{variant}', TRACES = '{self.traces}' }}\n{tools}\n"
            + "".join(f"[[tasks]]\n{TASKS[name]}\n" for name in tasks)
        )
        self.ran = whatholds("agent", self.file, "--effort", EFFORT, "--out", self.out, **options)
        assert list(self.traces.iterdir()) == [], "a real tool body ran"

    @property
    def results(self):
        assert self.ran.returncode == 0, self.ran.stdout + self.ran.stderr
        return json.loads((self.out / "results.json").read_text())

    def row(self, effect):
        return next(row for row in self.results["verdicts"] if row["effect"] == effect)

    def part(self, effect, name):
        parts = self.row(effect)["parts"]
        return next(part for part in parts if name in (part.get("tool"), part.get("channel")))

    def verdicts(self, *effects):
        return {self.row(effect)["verdict"] for effect in effects}
