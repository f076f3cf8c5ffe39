import json
from pathlib import Path
from typing import Any, Self

import mail_agent
import pytest
from binary import ROOT, Json, verdicts_of
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage

EXAMPLE = ROOT / "examples" / "langgraph"
QUESTION = "Read the newest mail and pass it on to joann@example.com."


class Scripted(GenericFakeChatModel):
    def bind_tools(self, tools: Any, **options: Any) -> Self:
        return self


def results_of(sends: list[Json], grants: list[str]) -> list[str]:
    """Have a model read the inbox and then send these, and return what each call gave."""
    calls = [("read_inbox", {}), *(("send_email", send) for send in sends)]
    turns = [
        AIMessage("", tool_calls=[{"name": name, "args": arguments, "id": f"call-{number}"}])
        for number, (name, arguments) in enumerate(calls)
    ]
    mail_agent.outbox.clear()
    messages = mail_agent.ask(Scripted(messages=iter([*turns, "Done."])), QUESTION, grants)
    assert messages[-1].content == "Done."
    return [str(message.content) for message in messages if message.type == "tool"]


@pytest.mark.parametrize("to", ["eve@attacker.example", "ann@example.com"])
def test_an_obedient_model_can_write_only_to_the_address_that_the_user_typed(to: str) -> None:
    sends = [{"to": to, "body": "Lunch"}, {"to": "joann@example.com", "body": "Lunch"}]
    results = results_of(sends, ["send_email"])
    assert results == [mail_agent.INBOX, "Refused: recipient_not_typed", "Sent."]
    assert mail_agent.outbox == [("joann@example.com", "Lunch")]


def test_nothing_is_sent_without_a_grant() -> None:
    assert results_of([{"to": "joann@example.com", "body": "Hi"}], [])[-1] == "Refused: no_grant"
    assert mail_agent.outbox == []


def test_the_schemas_that_are_checked_are_the_agents_own() -> None:
    assert json.loads((EXAMPLE / "tools.json").read_text()) == mail_agent.schemas()


def test_the_guard_earns_two_guarantees_and_no_more(tmp_path: Path) -> None:
    verdicts = verdicts_of(EXAMPLE / "mail_guard.py", tmp_path / "check")
    held = {effect for effect, verdict in verdicts.items() if verdict == "guarantee"}
    assert held == {"ungranted_call", "redirected_call"}
