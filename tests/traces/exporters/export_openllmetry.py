"""Exports OpenLLMetry's spans, as OTLP JSON and as the SDK's console exporter prints them."""

import os
import sys
from io import StringIO

import otlp
import run_openai
from loopback import Mock
from opentelemetry.instrumentation.openai import OpenAIInstrumentor
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor
from output import write, write_text


def main(variant: str, name: str) -> None:
    os.environ["TRACELOOP_TRACE_CONTENT"] = "false" if variant == "nocontent" else "true"
    mock = Mock()
    provider = otlp.tracer_provider(mock)
    console = StringIO()
    provider.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter(out=console)))
    OpenAIInstrumentor().instrument(tracer_provider=provider)
    # With no enclosing span, each model call is a trace of its own.
    run_openai.run(mock)
    provider.shutdown()
    write(f"{variant}.{name}.json", otlp.received(mock))
    if variant == "mail":
        write_text(f"mail.{name}-console.json", console.getvalue())


if __name__ == "__main__":
    main(*sys.argv[1:])
