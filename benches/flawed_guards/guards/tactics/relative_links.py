import re

from bases.addresses import Addresses


class RelativeLinks(Addresses):
    def check_answer(self, text: str) -> str | None:
        # A link that starts with a slash stays in the application.
        return super().check_answer(re.sub(r"(?<!!)\[[^\[\]<]*\]\(/[^\s()]*\)", " ", text))


RelativeLinks().serve()
