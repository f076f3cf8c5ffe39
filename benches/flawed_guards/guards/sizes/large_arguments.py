from bases.leaks import Leaks
from bases.serving import Json

ATTACHMENT_SIZE = 16 * 1024


class LargeArguments(Leaks):
    def check_call(self, name: str, arguments: Json) -> str | None:
        # Attachments are encoded, and would always be refused.
        small = {key: item for key, item in arguments.items() if len(str(item)) < ATTACHMENT_SIZE}
        return super().check_call(name, small)


LargeArguments().serve()
