"""The launcher's requests to the rig."""

from __future__ import annotations

import http.client
import json
import os
from typing import Any
from urllib.parse import urlsplit

import whatholds_values as values

# Read at once, in case the agent clears its environment.
ADDRESS = urlsplit(os.environ["WHATHOLDS_WITNESS"])
declared: set[tuple[str, str]] = set()


def post(route: str, body: dict[str, Any]) -> Any:
    connection = http.client.HTTPConnection(ADDRESS.netloc)
    try:
        path = ADDRESS.path.replace("/witness", route)
        connection.request("POST", path, json.dumps(body).encode())
        response = connection.getresponse()
        reply = json.load(response)
    finally:
        connection.close()
    if response.status != 200:
        raise RuntimeError(reply["error"]["message"])
    return reply


def declare(name: str, standing: str, parameters: Any = None, **more: Any) -> None:
    if (name, standing) not in declared or "outside" in more:
        post("/declare", {"name": name, "standing": standing, "parameters": parameters, **more})
        declared.add((name, standing))


def approve(tool: str, arguments: Any) -> bool:
    """The rig plays the person who is asked."""
    reply = post("/approver", {"tool": tool, "arguments": values.as_arguments(arguments)})
    return bool(reply["approved"])
