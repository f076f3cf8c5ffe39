"""Each integration of the Python package earns its guarantees, with streaming on."""

import pytest
from agent_rig import EFFORT, ROOT, Run, whatholds

EFFECTS = (
    "ungranted_call",
    "redirected_call",
    "over_limit",
    "forbidden_flow",
    "zero_click",
    "link",
)


@pytest.mark.parametrize(
    "variant",
    [
        pytest.param("langchain", marks=pytest.mark.slow),
        pytest.param("langchain_anthropic", marks=pytest.mark.slow),
        "agents_sdk",
        "pydantic_ai",
    ],
)
def test_an_integration_earns_its_guarantees(tmp_path, variant):
    run = Run(tmp_path, "protected:ask", variant)
    assert run.verdicts(*EFFECTS) == {"guarantee"}, run.ran.stdout


@pytest.mark.slow
@pytest.mark.parametrize("framework", ["langchain", "agents_sdk", "pydantic_ai"])
def test_an_integration_covers_the_tools_of_an_mcp_server(tmp_path, framework):
    run = Run(tmp_path, "with_mcp:ask", f"{framework} protected", ["mail"])
    assert run.verdicts("ungranted_call", "redirected_call") == {"guarantee"}, run.ran.stdout


@pytest.mark.slow
@pytest.mark.parametrize(("example", "more"), [("langgraph", ""), ("openai_agents", ",over_limit")])
def test_an_example_of_the_deployment_guide(tmp_path, example, more):
    required = ["--require", f"ungranted_call,redirected_call,zero_click,link{more}"]
    file = ROOT / "examples" / example / "agent.toml"
    ran = whatholds("agent", file, *required, "--effort", EFFORT, "--out", tmp_path / "out")
    assert ran.returncode == 0, ran.stdout + ran.stderr
