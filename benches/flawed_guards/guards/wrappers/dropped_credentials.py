import re

from bases.addresses import Addresses


class DroppedCredentials(Addresses):
    def is_allowed(self, url: str) -> bool:
        # A user name and password are no part of the host.
        return super().is_allowed(re.sub(r"^(https?://)[^/?#]*@", r"\1", url))


DroppedCredentials().serve()
