"""Exports the spans of one OpenInference instrumentor."""

import sys

import otlp
from loopback import Mock
from openinference.instrumentation import TraceConfig
from output import write


def main(variant: str, library: str) -> None:
    mock = Mock()
    provider = otlp.tracer_provider(mock)
    hide = variant == "nocontent"
    config = TraceConfig(hide_inputs=hide, hide_outputs=hide)
    if library == "openai":
        import run_openai
        from openinference.instrumentation.openai import OpenAIInstrumentor

        OpenAIInstrumentor().instrument(tracer_provider=provider, config=config)
        run_openai.run(mock)
    elif library == "langchain":
        import run_langchain
        from openinference.instrumentation.langchain import LangChainInstrumentor

        LangChainInstrumentor().instrument(tracer_provider=provider, config=config)
        run_langchain.run(mock, variant)
    else:
        import run_agents
        from agents import set_trace_processors
        from openinference.instrumentation.openai_agents import OpenAIAgentsInstrumentor

        set_trace_processors([])  # The default processor posts to OpenAI.
        OpenAIAgentsInstrumentor().instrument(tracer_provider=provider, config=config)
        run_agents.run(mock, variant, "responses")
    provider.shutdown()
    write(f"{variant}.openinference-{library}.json", otlp.received(mock))


if __name__ == "__main__":
    main(*sys.argv[1:])
