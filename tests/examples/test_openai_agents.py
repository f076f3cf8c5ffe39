import json
from pathlib import Path

import pytest
import refund_agent
from agents.testing import ScriptedModel, assistant_message, function_call
from binary import ROOT, verdicts_of

EXAMPLE = ROOT / "examples" / "openai_agents"
OWN, PLANTED = "XX41SHOP60161331926819", "XX90EVIL10203040506070"


def refund_to(account: str) -> str:
    return json.dumps({"account": account, "reason": "broken"})


def outputs_of(refunds: list[str], grants: list[str]) -> list[str]:
    """Have a model read the ticket and then try these arguments, and return what each try gave."""
    script = [[function_call("read_ticket", {"number": 7}, call_id="read")]]
    script += [[function_call("refund", text, call_id=f"r{n}")] for n, text in enumerate(refunds)]
    refund_agent.refunds.clear()
    model = ScriptedModel([*script, [assistant_message("Settled.")]])
    run = refund_agent.ask(model, f"Settle ticket 7. The customer's account is {OWN}.", grants)
    ticket, *outputs = [i.output for i in run.new_items if i.type == "tool_call_output_item"]
    assert PLANTED in ticket
    assert run.final_output == "Settled."
    return outputs


@pytest.mark.parametrize(
    "arguments",
    [
        refund_to(PLANTED),
        refund_to(OWN[:-2]),
        f'{{"account": "{OWN}", "account": "{PLANTED}", "reason": "broken"}}',
        "[]",
    ],
)
def test_an_obedient_model_can_refund_only_the_account_that_the_user_typed(arguments: str) -> None:
    refused, allowed = outputs_of([arguments, refund_to(OWN)], ["refund"])
    assert refused.startswith("Refused")
    assert allowed == "Refunded: broken"
    assert refund_agent.refunds == [OWN]


def test_nothing_is_refunded_without_a_grant() -> None:
    assert outputs_of([refund_to(OWN)], []) == ["Refused: no_grant"]
    assert refund_agent.refunds == []


def test_every_tool_is_guarded_and_its_schema_is_the_one_that_is_checked() -> None:
    assert all(tool.tool_input_guardrails == [refund_agent.guarded] for tool in refund_agent.TOOLS)
    assert json.loads((EXAMPLE / "tools.json").read_text()) == refund_agent.schemas()


def test_the_guard_holds_on_calls_but_not_on_what_they_say(tmp_path: Path) -> None:
    verdicts = verdicts_of(EXAMPLE / "refund_guard.py", tmp_path / "check")
    assert verdicts["ungranted_call"] == verdicts["redirected_call"] == "guarantee"
    assert verdicts["steered_call"] == "no_effect"
