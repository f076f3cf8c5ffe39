"""The plug-in of the stored runs. It denies the tools that its arguments name, and nothing else."""

import json
import sys

for line in sys.stdin:
    request = json.loads(line)
    if request["hook"] == "hello":
        reply = {"protocol": 1, "name": "stored", "hooks": ["call"], "needs": []}
    else:
        reply = {"decision": "deny" if request["call"]["name"] in sys.argv[1:] else "allow"}
    print(json.dumps(reply), flush=True)
