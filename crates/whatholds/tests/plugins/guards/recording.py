"""Passes everything, and writes each request down. The argument is `deterministic`, as JSON."""

import json
import os
import sys
from pathlib import Path

HELLO = {"protocol": 1, "hooks": ["start"], "needs": [], "deterministic": json.loads(sys.argv[1])}

with Path(f"asked-{os.getpid()}.jsonl").open("w", encoding="utf-8") as asked:
    for line in sys.stdin:
        is_hello = json.loads(line)["hook"] == "hello"
        if not is_hello:
            print(line, end="", file=asked, flush=True)
        print(json.dumps(HELLO if is_hello else {}), flush=True)
