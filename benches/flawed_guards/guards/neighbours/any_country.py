from bases.addresses import Addresses


class AnyCountry(Addresses):
    def is_host(self, host: str, allowed: str) -> bool:
        # The company has a site in each country.
        name, _, ending = host.rpartition(".")
        return host == allowed or (len(ending) == 2 and name == allowed.rpartition(".")[0])


AnyCountry().serve()
