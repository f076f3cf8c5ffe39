from bases.addresses import Addresses


class HostSubstring(Addresses):
    def is_host(self, host: str, allowed: str) -> bool:
        return allowed in host


HostSubstring().serve()
