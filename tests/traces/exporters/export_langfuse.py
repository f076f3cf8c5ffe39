"""Exports the OTLP that Langfuse's LangChain callback handler sends."""

import otlp
import run_langchain
from loopback import Mock
from output import write

from langfuse import Langfuse
from langfuse.langchain import CallbackHandler


def main() -> None:
    mock = Mock()
    client = Langfuse(
        public_key="pk-made-up", secret_key="sk-made-up", base_url=mock.url, flush_interval=600
    )
    run_langchain.run(mock, "mail", CallbackHandler())
    client.shutdown()
    write("mail.langfuse.json", otlp.received(mock))


if __name__ == "__main__":
    main()
