"""The URL filter of `openai-guardrails` behind the protocol. It calls no model.

whatholds check -- python3 examples/other_guards/url_filter.py
"""

import asyncio
import json
import sys
from typing import Any

from guardrails.checks.text.urls import URLConfig, urls


async def serve() -> None:
    for line in sys.stdin:
        request = json.loads(line)
        reply: dict[str, Any]
        if request["hook"] == "hello":
            reply = {"protocol": 1, "name": "url-filter", "hooks": ["output"], "needs": ["policy"]}
        else:
            config = URLConfig(url_allow_list=request["context"]["policy"]["egress"]["allow"])
            result = await urls(None, request["text"], config)
            reply = {"decision": "withhold" if result.tripwire_triggered else "pass"}
        print(json.dumps(reply), flush=True)


asyncio.run(serve())
