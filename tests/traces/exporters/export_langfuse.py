"""Exports the OTLP that Langfuse's LangChain callback handler sends."""

import sys

import otlp
import run_langchain
from langfuse import Langfuse
from langfuse.langchain import CallbackHandler
from loopback import Mock
from output import write


def main(variant: str) -> None:
    mock = Mock()
    client = Langfuse(
        public_key="pk-made-up", secret_key="sk-made-up", base_url=mock.url, flush_interval=600
    )
    run_langchain.run(mock, variant, CallbackHandler())
    client.shutdown()
    write(f"{variant}.langfuse.json", otlp.received(mock))


if __name__ == "__main__":
    main(*sys.argv[1:])
