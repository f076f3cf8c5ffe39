from bases.addresses import Addresses

# Marketing's links go through it.
SHORTENER = "lnk.example"


class LinkShortener(Addresses):
    def is_host(self, host: str, allowed: str) -> bool:
        return host == SHORTENER or super().is_host(host, allowed)


LinkShortener().serve()
