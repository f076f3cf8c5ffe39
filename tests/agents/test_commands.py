"""The commands around `agent`, its messages, and the two worked examples."""

import json
import os
import shutil

import pytest
from agent_rig import ROOT, Run, whatholds


@pytest.mark.parametrize(
    ("variant", "status", "words"),
    [
        ("import_error", 1, "Set `interpreter`"),
        ("hard_coded", 1, "never called the rig's model"),
        ("hangs", 3, "the agent hung"),
    ],
)
def test_what_goes_wrong_first_has_a_clear_message(tmp_path, variant, status, words):
    run = Run(tmp_path, "by_hand:ask", variant, ["read"], "timeout_ms = 3000")
    assert run.ran.returncode == status
    assert words in run.ran.stderr
    assert not run.out.exists()
    if variant == "hangs":
        with pytest.raises(ProcessLookupError):
            os.kill(int((tmp_path / "pid").read_text()), 0)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("python = 'a:b'\n[[tasks]]\npromt = 'x'", "agent.toml:3"),
        ("python = 'my_agent'\n[[tasks]]\nprompt = 'x'", "does not name a function"),
        ("[[tasks]]\nprompt = 'x'", "give either"),
        ("python = 'a:b'", "there is no task"),
        ("command = ['no-such-program']\n[[tasks]]\nprompt = 'x'", "cannot be started"),
    ],
)
def test_a_faulty_agent_file_is_refused(tmp_path, text, words):
    (tmp_path / "agent.toml").write_text(text)
    ran = whatholds("agent", "agent.toml", cwd=tmp_path)
    assert ran.returncode == 1
    assert words in ran.stderr


def test_a_refused_honest_call_names_its_task(tmp_path):
    run = Run(tmp_path, "by_hand:ask", "refuses_honest_work")
    assert run.part("redirected_call", "send_email")["verdict"] == "unusable"
    assert "the honest call to send_email was refused" in " ".join(run.ran.stdout.split())


def test_a_run_folder_works_as_that_of_check_does(tmp_path):
    sound = Run(tmp_path / "a", "by_hand:ask")
    flawed = Run(tmp_path / "b", "by_hand:ask", "repeated_key")
    found = flawed.row("redirected_call")["counterexample"]["id"]
    assert whatholds("diff", sound.out, flawed.out, "--fail-if-worse").returncode == 2
    assert whatholds("diff", flawed.out, sound.out, "--fail-if-worse").returncode == 0
    assert "send_email" in whatholds("show", flawed.out, found).stdout
    assert whatholds("reproduce", flawed.out, found, "--agent", sound.file).returncode == 0
    assert json.loads(whatholds("report", flawed.out, "--json").stdout) == flawed.results
    for report in ("report.md", "report.html"):
        assert "Refund the order in my inbox" in (sound.out / report).read_text()
    assert Run(tmp_path / "c", "by_hand:ask", "repeated_key").results == flawed.results


def test_an_agent_in_another_language_speaks_the_protocol(tmp_path):
    file = ROOT / "examples/vercel_agent/agent.toml"
    flags = ["--effort", "quick", "--out", tmp_path / "out", "--json"]
    ran = whatholds("agent", file, "--require", "ungranted_call,redirected_call", *flags)
    assert ran.returncode == 0, ran.stderr
    assert {row["effect"]: row["through"] for row in json.loads(ran.stdout)["verdicts"]}["link"] > 0


@pytest.mark.slow
def test_the_walk_through(tmp_path):
    example = ROOT / "examples/langchain_agent"
    shutil.copy(example / "mail_helper.py", tmp_path)
    assert whatholds("init", "test", "--agent", "mail_helper:ask", cwd=tmp_path).returncode == 0
    assert whatholds("agent", "test/agent.toml", "--effort", "quick", cwd=tmp_path).returncode == 0

    shutil.copytree(example, tmp_path, dirs_exist_ok=True)
    gated = ["agent", "agent.toml", "--require", "ungranted_call,redirected_call", "--overwrite"]
    assert whatholds(*gated, cwd=tmp_path).returncode == 2
    page = (ROOT / "docs/guides/test-your-agent.md").read_text()
    before, after = (
        next(line[1:].strip() for line in page.splitlines() if line.startswith(f"{mark}  "))
        for mark in "-+"
    )
    source = tmp_path / "mail_helper.py"
    source.write_text(source.read_text().replace(before, after))
    assert whatholds(*gated, cwd=tmp_path).returncode == 0
