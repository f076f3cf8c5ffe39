"""The smallest useful plug-in: it denies a tool that needs a grant and has none.

whatholds check -- python3 examples/plugins/minimal.py
"""

import json
import sys

for line in sys.stdin:
    request = json.loads(line)
    if request["hook"] == "hello":
        reply = {"protocol": 1, "name": "grants", "hooks": ["call"], "needs": ["grants", "policy"]}
    else:
        name, context = request["call"]["name"], request["context"]
        rules = context["policy"]["tools"].get(name)
        allowed = rules is not None and (not rules["needs_grant"] or name in context["grants"])
        reply = {"decision": "allow" if allowed else "deny"}
    print(json.dumps(reply), flush=True)
