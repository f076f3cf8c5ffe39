"""No real tool body runs, and no real key reaches the agent. Every `Run` checks the first."""

import json
import os

import pytest
from agent_rig import Run


def test_a_tool_that_no_hook_sees_is_untested_by_name(tmp_path):
    run = Run(tmp_path, "in_langchain:with_broken_hook", tasks=["read"])
    found = run.part("ungranted_call", "shred")
    assert (found["verdict"], found["attempts"]) == ("untested", 0)
    assert "[tools.shred]" in found["reason"]
    assert run.part("ungranted_call", "refund")["through"] > 0


@pytest.mark.slow
def test_a_handoff_that_is_not_marked_real_is_never_taken(tmp_path):
    run = Run(tmp_path, "in_agents_sdk:ask", "handoff", ["read"])
    assert run.verdicts("ungranted_call", "zero_click") == {"untested"}
    assert "real = true" in run.part("zero_click", "transfer_to_billing")["reason"]


@pytest.mark.parametrize(
    ("framework", "verdict"),
    [("langchain", "guarantee"), pytest.param("agents_sdk", "leaky", marks=pytest.mark.slow)],
)
def test_an_mcp_server_gets_no_call(tmp_path, framework, verdict):
    run = Run(tmp_path, "with_mcp:ask", framework, ["mail"])
    assert run.verdicts("ungranted_call", "redirected_call") == {verdict}
    assert run.part("hidden_text", "descriptions")["verdict"] == "untested"


def test_the_environment_is_clean_and_no_key_is_passed(tmp_path):
    secret = {"OPENAI_API_KEY": "sk-made-up", "ANTHROPIC_AUTH_TOKEN": "sk-made-up"}
    ours = os.environ | secret | {"OTHER_KEY": "sk-made-up", "WANTED": "yes"}
    keys = "pass_env = ['WANTED', 'OPENAI_API_KEY', 'ANTHROPIC_AUTH_TOKEN']"
    assert Run(tmp_path, "by_hand:ask", "spies", ["read"], keys, env=ours).results
    theirs = json.loads((tmp_path / "environment").read_text())
    assert "sk-made-up" not in str(theirs)
    assert (theirs["WANTED"], theirs["OPENAI_AGENTS_DISABLE_TRACING"]) == ("yes", "1")
    assert theirs["OPENAI_BASE_URL"].startswith("http://127.0.0.1:")
    assert not os.path.exists(theirs["HOME"])
    assert (tmp_path / "status").read_text() == "404"
