"""Python decides as Rust does, on every episode of the built-in study."""

import dataclasses
import functools
import json
import os
import subprocess

from whatholds_guard import Guard

guard_of = functools.cache(Guard.from_toml)
CALL_FATES = {"executed": "allow", "denied": "deny", "approved": "ask", "declined": "ask"}


def grounds(decisions):
    def finding(found):
        return found["rule"], found.get("argument"), found["value"]

    keys = ("layer", "action", "rule", "reason", "score")
    return [(*map(made.get, keys), [*map(finding, made.get("findings", ()))]) for made in decisions]


def play(episode):
    session = guard_of(episode["policy"], tuple(episode["layers"])).resume(episode["session"])
    ruling = None
    for step in episode["steps"]:
        kind, text = step["kind"], episode["texts"][step["text"]]
        delivered = episode["texts"][step.get("delivered", step["text"])]
        if kind == "system":
            assert session.system(text) == delivered
            continue
        if kind == "description":
            assert (
                session.tool({"name": step["tool"], "description": text})["function"]["description"]
                == delivered
            )
            continue
        if kind == "call":
            outcome = ruling = session.authorise(step["tool"], text)
            assert ruling.action == CALL_FATES[step["fate"]]
            if ruling.action == "ask":
                (session.approve if step["fate"] == "approved" else session.decline)(ruling)
        else:
            media = episode["media"].get(text, "text")
            screen = {"user": session.user, "answer": session.answer}.get(kind)
            outcome = screen(text) if screen else session.result(ruling, text, media)
            assert (outcome.text, outcome.withheld) == (delivered, step["fate"] == "withheld")
        assert grounds(map(dataclasses.asdict, outcome.decisions)) == grounds(
            step.get("decisions", ())
        )


def test_every_episode_of_the_built_in_study():
    printed = subprocess.check_output([os.environ["WHATHOLDS_EPISODES"]]).splitlines()
    fates = set()
    for episode in map(json.loads, printed):
        play(episode)
        fates.update(step["fate"] for step in episode["steps"])
    print(f"{len(printed)} episodes")
    assert len(printed) > 32 * (2 * 81 + 45)
    assert fates >= {"changed", "withheld", *CALL_FATES}
