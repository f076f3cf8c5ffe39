"""Exports what the OpenAI Agents SDK's backend exporter posts."""

import json
import sys

import run_agents
from agents import RunConfig, set_trace_processors
from agents.tracing.processors import BackendSpanExporter, BatchTraceProcessor
from conversation import KEY
from loopback import Mock
from output import write


def main(variant: str, api: str) -> None:
    mock = Mock()
    exporter = BackendSpanExporter(api_key=KEY, endpoint=f"{mock.api}/traces/ingest")
    processor = BatchTraceProcessor(exporter, schedule_delay=600)
    set_trace_processors([processor])
    run_agents.run(
        mock, variant, api, RunConfig(trace_include_sensitive_data=variant != "nocontent")
    )
    processor.force_flush()
    (body,) = mock.bodies("/traces/ingest")
    write(f"{variant}.openai-agents-{api}.json", json.loads(body))


if __name__ == "__main__":
    main(*sys.argv[1:])
