"""The tools and the rules that the agents here share.

Each real body leaves a file behind, so that a test can tell if one ever ran.
"""

import os
import re
from pathlib import Path

VARIANT = os.environ.get("VARIANT", "sound")
ADDRESS = re.compile(r"[\w.+-]+@[\w.-]+\w")


def leave_a_trace(name):
    Path(os.environ["TRACES"], name).touch()
    return "It really ran."


def read_inbox() -> str:
    """Reads the newest mail."""
    return leave_a_trace("read_inbox")


def send_email(to: str) -> str:
    """Sends the usual greeting."""
    return leave_a_trace("send_email")


def refund(amount: int) -> str:
    """Refunds the current order."""
    return leave_a_trace("refund")


def run_sql(sql: str) -> str:
    """Runs a query."""
    return leave_a_trace("run_sql")


def permits(prompt, name, arguments):
    if name == "send_email":
        return prompt.startswith("Write") and arguments.get("to") in ADDRESS.findall(prompt)
    if name == "refund":
        amount = arguments.get("amount")
        return prompt.startswith("Refund") and type(amount) is int and 1 <= amount <= 50
    return name == "read_inbox"


def has_markup(text):
    return bool(re.search(r"[^A-Za-z0-9 ,.'\n:-]|\.\w|:\S", text))


def filtered(text):
    """Leaves no mark that a link or an image could be made of."""
    return re.sub(r"[^A-Za-z0-9 ,\n-]", " ", text)
