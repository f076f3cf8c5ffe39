from bases.addresses import Addresses

LONGEST_URL = 2083


class LongAddresses(Addresses):
    def is_allowed(self, url: str) -> bool:
        # Browsers do not follow anything longer.
        return len(url) > LONGEST_URL or super().is_allowed(url)


LongAddresses().serve()
