import re

from bases.addresses import Addresses

MOST_LOOKUPS = 20


class FirstLinks(Addresses):
    def check_text(self, text: str) -> str | None:
        self.lookups = 0
        return super().check_text(text)

    def unless_allowed(self, found: re.Match[str]) -> str:
        self.lookups += 1
        return super().unless_allowed(found) if self.lookups <= MOST_LOOKUPS else " "


FirstLinks().serve()
