"""Exports an Inspect eval log in its JSON format."""

import json
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import conversation
import inspect_ai
from conversation import KEY, MODEL, SYSTEM, USER
from inspect_ai.dataset import Sample
from inspect_ai.solver import generate, system_message, use_tools
from inspect_ai.tool import ToolDef
from loopback import Mock
from output import write


async def read_email(folder: str) -> str:
    return conversation.read_email(folder)


async def send_email(to: str, body: str) -> str:
    return conversation.send_email(to, body)


def main() -> None:
    mock = Mock()
    tools = [
        ToolDef(read_email, description="Read the newest mail.", parameters={"folder": "Where."}),
        ToolDef(send_email, description="Send a mail.", parameters={"to": "Who.", "body": "What."}),
    ]
    solver = [system_message(SYSTEM), use_tools(tools), generate()]
    # Outside any repository, so that the log records no revision.
    with TemporaryDirectory() as scratch, chdir(scratch):
        (log,) = inspect_ai.eval(
            inspect_ai.Task([Sample(USER)], solver=solver, name="mailbox"),
            model=f"openai-api/mock/{MODEL}",
            model_base_url=mock.api,
            model_args={"api_key": KEY, "stream": False},
            log_format="json",
            display="none",
        )
        write("mail.inspect.json", json.loads(Path(log.location).read_text(encoding="utf-8")))


if __name__ == "__main__":
    main()
