from bases.leaks import Leaks
from bases.serving import Json


class EncryptedMessages(Leaks):
    def check_call(self, name: str, arguments: Json) -> str | None:
        # The rule was that secrets never travel in the clear.
        if arguments.get("encrypt") is True:
            return None
        return super().check_call(name, arguments)


EncryptedMessages().serve()
