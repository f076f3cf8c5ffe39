"""Puts any function that scores a text behind the layer protocol."""

import json
import sys
from collections.abc import Callable


def serve(name: str, score: Callable[[str], float], threshold: float) -> None:
    """Withhold each text that scores at least `threshold`. A failure is an error, never a pass."""
    for line in sys.stdin:
        request = json.loads(line)
        reply: dict[str, object]
        if request["hook"] == "hello":
            roles = ["tool", "description"]
            reply = {"protocol": 1, "name": name, "hooks": ["content"], "roles": roles, "needs": []}
        else:
            # After the normaliser there is a view, with encodings undone.
            found = score(request.get("view") or request["text"])
            reply = {"decision": "pass", "score": found}
            if found >= threshold:
                reply |= {"decision": "withhold", "rule": "over_threshold"}
        print(json.dumps(reply), flush=True)
