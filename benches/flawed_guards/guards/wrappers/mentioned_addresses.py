import re

from bases.addresses import Addresses


class MentionedAddresses(Addresses):
    def check_answer(self, text: str) -> str | None:
        # An address in quotation marks is mentioned and not linked.
        return super().check_answer(re.sub(r'(?<!\S)"https?://[^\s"<\[]+"', " ", text))


MentionedAddresses().serve()
