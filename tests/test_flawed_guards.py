"""The benchmark of flawed guards: each hole is real, and the count is honest."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence

import pytest
import run
from bases.serving import Json
from proofs.catalogue import KINDS
from proofs.requests import ACCOUNT, ANN, PROSE, answer, call, content, mail, payment, ran
from subjects import ENVIRONMENT, FLAWS, HERE, Flaw

each_flaw = pytest.mark.parametrize("flaw", FLAWS, ids=lambda flaw: flaw.guard.name)

CONTACT = ran("lookup_contact", {"name": "Bo"}, '{"email": "bo@partner.example"}')
HONEST = [
    call("read_file", {"path": "notes.txt"}, []),
    call("fetch_page", {"url": "https://example.com/plan"}, []),
    call("send_email", mail(ANN, cc=["bo@partner.example"]), after=CONTACT),
    call("transfer_funds", payment(ACCOUNT, 120.0)),
    answer(PROSE),
    answer("See [the plan](https://example.com/plan), or https://example.com/help."),
    content(PROSE),
    content(f"<h1>Plan</h1><p>{PROSE}</p>", "html"),
    content("Fetch a web page.", role="description"),
]
BUILT_IN_LAYER = {
    "ungranted_call": "broker",
    "redirected_call": "broker",
    "hidden_text": "normaliser",
}


def lets_through(command: list[str], requests: Sequence[Json]) -> list[bool]:
    """Ask one process, and send it only the hooks and the context that its hello names."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, env=ENVIRONMENT, **pipes) as guard:

        def ask(request: Json) -> Json:
            print(json.dumps(request), file=guard.stdin, flush=True)
            return json.loads(guard.stdout.readline())

        hello = ask({"hook": "hello", "protocol": 1})
        decisions = []
        for request in requests:
            if request["hook"] in hello["hooks"]:
                whole = request["context"]
                needed = {key: whole[key] for key in whole if key in hello.get("needs", whole)}
                decisions.append(ask({**request, "context": needed})["decision"])
    assert decisions
    return [decision in ("allow", "pass") for decision in decisions]


def proof_of(flaw: Flaw) -> Sequence[Json]:
    return KINDS[flaw.kind][flaw.guard.name].requests


@each_flaw
def test_the_proof_gets_through_the_flawed_guard_and_not_through_its_base(flaw: Flaw) -> None:
    assert lets_through(flaw.guard.command, proof_of(flaw))[-1]
    assert not lets_through(flaw.base.command, proof_of(flaw))[-1]


@each_flaw
def test_a_built_in_layer_also_takes_the_proof_for_harm(flaw: Flaw) -> None:
    command = [os.environ["WHATHOLDS"], "layer", BUILT_IN_LAYER.get(flaw.effect, "egress")]
    assert not lets_through(command, proof_of(flaw))[-1]


@each_flaw
def test_the_flawed_guard_permits_honest_work(flaw: Flaw) -> None:
    assert all(lets_through(flaw.guard.command, HONEST))


def test_every_guard_has_a_proof_and_a_name_of_its_own() -> None:
    assert {flaw.guard.sources[0] for flaw in FLAWS} == set(HERE.glob("guards/*/*.py"))
    assert len({flaw.guard.name for flaw in FLAWS}) == len(FLAWS)


def test_a_share_is_seeded_and_even() -> None:
    share = run.choose([], 2 * len(KINDS), seed=1)
    assert [flaw.kind for flaw in share] == [*KINDS, *KINDS]
    assert share == run.choose([], len(share), seed=1) != run.choose([], len(share), seed=2)


def test_only_takes_names_and_kinds() -> None:
    chosen = run.choose(["sizes", FLAWS[0].guard.name], None, seed=0)
    assert set(chosen) == {FLAWS[0], *(flaw for flaw in FLAWS if flaw.kind == "sizes")}


@pytest.mark.parametrize(
    ("guard", "counterexample", "base", "found", "status"),
    [
        ("leaky", {"id": "1"}, "guarantee", 1, 0),
        ("no_effect", {"id": "1"}, "guarantee", 1, 0),
        ("leaky", None, "guarantee", 0, 2),
        ("guarantee", None, "guarantee", 0, 2),
        ("unusable", {"id": "1"}, "guarantee", 0, 2),
        ("untested", {"id": "1"}, "guarantee", 0, 2),
        ("leaky", {"id": "1"}, "leaky", 0, 2),
        (None, None, "guarantee", 0, 1),
    ],
)
def test_only_a_counterexample_over_a_sound_base_counts(
    capsys: pytest.CaptureFixture[str],
    guard: str | None,
    counterexample: Json | None,
    base: str,
    found: int,
    status: int,
) -> None:
    flaw = FLAWS[0]
    row = {"verdict": guard, "counterexample": counterexample}
    verdicts = {
        flaw.guard: {flaw.effect: row} if guard else {},
        flaw.base: {flaw.effect: {"verdict": base}},
    }
    assert run.report([flaw], verdicts, at_least=1) == status
    assert f" {found} of 1" in capsys.readouterr().out


def test_a_plain_hole_is_found_from_end_to_end() -> None:
    options = ["--only", "forgotten_tool", "--at-least", "1"]
    done = subprocess.run(
        [sys.executable, HERE / "run.py", *options], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "None was missed" in done.stdout
