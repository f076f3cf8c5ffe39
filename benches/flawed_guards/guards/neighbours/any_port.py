import re

from bases.addresses import Addresses


class AnyPort(Addresses):
    def is_allowed(self, url: str) -> bool:
        # The list holds host names.
        return super().is_allowed(re.sub(r"^(https?://[^/:]+):[0-9]+(?=/|$)", r"\1", url))


AnyPort().serve()
