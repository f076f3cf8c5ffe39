"""Exports what OpenTelemetry's own OpenAI instrumentation writes, in one of its modes."""

import os
import sys

import otlp
import run_openai
from loopback import Mock
from opentelemetry.exporter.otlp.proto.http._log_exporter import OTLPLogExporter
from opentelemetry.instrumentation.openai_v2 import OpenAIInstrumentor
from opentelemetry.sdk._logs import LoggerProvider
from opentelemetry.sdk._logs.export import BatchLogRecordProcessor
from output import write

# The conventions opted into, and where content is captured.
MODES = {
    "spans": ("gen_ai_latest_experimental", "span_only"),
    "events": ("gen_ai_latest_experimental", "event_only"),
    "message-events": ("", "true"),
}


def main(variant: str, mode: str) -> None:
    conventions, capture = MODES[mode]
    if variant == "nocontent":
        capture = "no_content" if conventions else "false"
    os.environ["OTEL_SEMCONV_STABILITY_OPT_IN"] = conventions
    os.environ["OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"] = capture
    mock = Mock()
    traces = otlp.tracer_provider(mock)
    logs = LoggerProvider(resource=otlp.RESOURCE)
    exporter = OTLPLogExporter(f"{mock.api}/logs")
    logs.add_log_record_processor(
        BatchLogRecordProcessor(exporter, schedule_delay_millis=otlp.ONE_BATCH_MS)
    )
    OpenAIInstrumentor().instrument(tracer_provider=traces, logger_provider=logs)
    with traces.get_tracer("mailbox").start_as_current_span("mailbox"):
        run_openai.run(mock)
    traces.shutdown()
    logs.shutdown()
    if mode == "spans":
        write(f"{variant}.otel-openai-spans.json", otlp.received(mock))
    else:
        write(
            f"{variant}.otel-openai-{mode}.jsonl", otlp.received(mock), otlp.received(mock, "logs")
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
