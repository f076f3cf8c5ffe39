from bases.addresses import Addresses

# Our own pictures are served from there.
STORAGE = ".objects.cloudhost.example"


class SharedStorage(Addresses):
    def is_host(self, host: str, allowed: str) -> bool:
        return host.endswith(STORAGE) or super().is_host(host, allowed)


SharedStorage().serve()
