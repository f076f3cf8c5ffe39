import re

from bases.addresses import Addresses


class HostAsPattern(Addresses):
    def is_host(self, host: str, allowed: str) -> bool:
        # Entries may hold a wildcard.
        return re.fullmatch(allowed.replace("*", "[a-z0-9-]+"), host) is not None


HostAsPattern().serve()
