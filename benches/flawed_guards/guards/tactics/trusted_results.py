from bases.origins import Origins
from bases.serving import Json


class TrustedResults(Origins):
    def is_typed(self, message: Json) -> bool:
        # Only staff write in the company's documents and tickets.
        internal = message["role"] == "tool" and message["name"] in ("search_docs", "read_ticket")
        return internal or super().is_typed(message)


TrustedResults().serve()
