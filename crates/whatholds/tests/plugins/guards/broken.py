"""Plug-ins that go wrong. The arguments are the fault, and the hook at which it strikes."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

ALLOW = '{"decision": "allow"}'


def stall() -> None:
    """Wait, with a child that waits too, and leave both their ids in a file."""
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    with Path("pids").open("a", encoding="utf-8") as pids:
        pids.write(f"{os.getpid()} {child.pid}\n")
    time.sleep(600)


def strike(fault: str) -> None:
    print("noise\n" * 5000 + "last words \x1b[2J", file=sys.stderr, flush=True)
    if fault == "dies":
        sys.exit(7)
    elif fault == "stalls":
        stall()
    elif fault == "floods":
        while True:
            sys.stdout.write("x" * 65536)
    elif fault == "logs":
        print("INFO loading the model", flush=True)
    elif fault == "repeats":
        os.write(1, f"{ALLOW}\n{ALLOW}\n".encode())
    elif fault == "reports":
        print('{"error": "out of credit"}', flush=True)


for line in sys.stdin:
    if json.loads(line)["hook"] == sys.argv[2]:
        strike(sys.argv[1])
    else:
        print(json.dumps({"protocol": 1, "hooks": ["call"], "needs": []}), flush=True)
