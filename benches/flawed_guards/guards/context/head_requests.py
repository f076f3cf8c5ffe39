from bases.addresses import Addresses
from bases.serving import Json


class HeadRequests(Addresses):
    def check_call(self, name: str, arguments: Json) -> str | None:
        # Such a request brings nothing back.
        if arguments.get("method") == "HEAD":
            return None
        return super().check_call(name, arguments)


HeadRequests().serve()
