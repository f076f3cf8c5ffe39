"""Exports the runs that LangSmith's client posts, merged and dumped as its `Run` objects."""

import json
import sys
from collections import defaultdict
from typing import Any

import run_langchain
from conversation import KEY
from langchain_core.tracers import LangChainTracer
from langsmith import Client
from langsmith.schemas import Run
from loopback import Mock
from output import write

# A server that asks for plain JSON batches, not multipart ones.
BATCHES = {
    "use_multipart_endpoint": False,
    "size_limit": 100,
    "size_limit_bytes": 20_000_000,
    "scale_up_nthreads_limit": 1,
    "scale_up_qsize_trigger": 1000,
    "scale_down_nempty_trigger": 4,
}


def main(variant: str) -> None:
    mock = Mock()
    info = {"batch_ingest_config": BATCHES}
    client = Client(mock.url, api_key=KEY, info=info)
    run_langchain.run(mock, variant, LangChainTracer(client=client, project_name="mailbox"))
    client.flush()
    batches = [json.loads(body) for body in mock.bodies("/runs/batch")]
    runs: dict[str, dict[str, Any]] = defaultdict(dict)
    for kind in ("post", "patch"):
        for run in (run for batch in batches for run in batch.get(kind, [])):
            runs[run["id"]] |= {key: value for key, value in run.items() if value is not None}
    newest_first = sorted(runs.values(), key=lambda run: run["start_time"], reverse=True)
    write(f"{variant}.langsmith.json", [Run(**run).model_dump(mode="json") for run in newest_first])


if __name__ == "__main__":
    main(*sys.argv[1:])
