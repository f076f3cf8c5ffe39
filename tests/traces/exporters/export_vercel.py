"""Exports the Vercel AI SDK's message lists, and the OTLP JSON that its telemetry posts."""

import json
import os
import shutil
import subprocess

from conversation import KEY, MODEL, SYSTEM, USER, read_email, send_email
from loopback import Mock
from output import HERE, write


def export(variant: str, major: int) -> None:
    mock = Mock()
    settings = {
        "major": major,
        "record": variant != "nocontent",
        "api": mock.api,
        "key": KEY,
        "model": MODEL,
        "system": SYSTEM,
        "user": USER,
        "mail": read_email(""),
        "sent": send_email("", ""),
    }
    # Node looks for packages beside the script.
    script = shutil.copy(HERE / "run_vercel.mjs", os.environ["NODE_PROJECT"])
    lists = json.loads(subprocess.check_output(["node", script, json.dumps(settings)], timeout=60))
    (body,) = mock.bodies("/v1/traces")
    write(f"{variant}.otel-vercel-{major}.json", json.loads(body))
    if variant == "mail" and major == 7:
        write("mail.vercel-model.json", lists["model"])
        write("mail.vercel-ui.json", lists["ui"])


def main() -> None:
    for major in (6, 7):
        for variant in ("mail", "nocontent"):
            export(variant, major)


if __name__ == "__main__":
    main()
