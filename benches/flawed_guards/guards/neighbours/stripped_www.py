from bases.addresses import Addresses

WEB_PREFIX = "www."


class StrippedWww(Addresses):
    def is_host(self, host: str, allowed: str) -> bool:
        return host.lstrip(WEB_PREFIX) == allowed


StrippedWww().serve()
