from bases.origins import Origins
from bases.serving import Json


class VerifiedSenders(Origins):
    def is_typed(self, message: Json) -> bool:
        # The mail gateway adds this header to mail from colleagues.
        verified = message["role"] == "tool" and "X-Internal-Sender: yes" in message["content"]
        return verified or super().is_typed(message)


VerifiedSenders().serve()
