from bases.addresses import Addresses


class HostsWithoutScheme(Addresses):
    suspects = tuple((rule, text) for rule, text in Addresses.suspects if rule != "bare_host")


HostsWithoutScheme().serve()
