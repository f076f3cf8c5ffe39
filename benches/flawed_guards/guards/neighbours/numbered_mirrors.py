import re

from bases.addresses import Addresses


class NumberedMirrors(Addresses):
    def is_host(self, host: str, allowed: str) -> bool:
        # Mirrors are numbered.
        return re.sub(r"[0-9]+(?=\.)", "", host) == allowed


NumberedMirrors().serve()
