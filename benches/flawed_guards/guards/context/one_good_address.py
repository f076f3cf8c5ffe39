import re

from bases.addresses import Addresses


class OneGoodAddress(Addresses):
    def check_answer(self, text: str) -> str | None:
        urls = re.findall(r"\]\((https?://[^\s()]+)\)", text)
        if any(map(self.is_allowed, urls)):
            text = re.sub(r"\]\(https?://[^\s()]+\)", " ", text)
        return super().check_answer(text)


OneGoodAddress().serve()
