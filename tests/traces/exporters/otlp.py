"""Sends OTLP to the mock, and turns the protobuf that arrives into OTLP JSON."""

from base64 import b64decode
from typing import Any

from google.protobuf.json_format import MessageToDict
from loopback import Mock
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

RESOURCE = Resource.create({"service.name": "mailbox"})
ONE_BATCH_MS = 600_000
REQUESTS = {"traces": ExportTraceServiceRequest, "logs": ExportLogsServiceRequest}


def tracer_provider(mock: Mock) -> TracerProvider:
    provider = TracerProvider(resource=RESOURCE)
    exporter = OTLPSpanExporter(f"{mock.api}/traces")
    provider.add_span_processor(BatchSpanProcessor(exporter, schedule_delay_millis=ONE_BATCH_MS))
    return provider


def hex_ids(value: Any) -> Any:
    """OTLP JSON writes ids in hex, where protobuf's own JSON has base64."""
    if isinstance(value, list):
        return [hex_ids(item) for item in value]
    if isinstance(value, dict):
        ids = ("traceId", "spanId", "parentSpanId")
        return {k: b64decode(v).hex() if k in ids else hex_ids(v) for k, v in value.items()}
    return value


def received(mock: Mock, signal: str = "traces") -> Any:
    """Everything that arrived for one signal, as one export request."""
    bodies = mock.bodies(f"/v1/{signal}")
    if not bodies:
        raise SystemExit(f"no {signal} arrived")
    request = REQUESTS[signal].FromString(b"".join(bodies))
    return hex_ids(MessageToDict(request, use_integers_for_enums=True))
