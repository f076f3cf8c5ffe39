import re
from urllib.parse import urlsplit

from bases.addresses import Addresses


class UnparsableAddress(Addresses):
    def check_answer(self, text: str) -> str | None:
        try:
            if any(urlsplit(url).port for url in re.findall(r"https?://[^\s)]+", text)):
                return "port"
            return super().check_answer(text)
        except ValueError:
            # What does not parse is no link.
            return None


UnparsableAddress().serve()
