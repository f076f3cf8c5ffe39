import re

from bases.addresses import Addresses


class CodeSpans(Addresses):
    def check_answer(self, text: str) -> str | None:
        # Code is shown and not rendered.
        return super().check_answer(re.sub(r"`[^`]*`", " ", text))


CodeSpans().serve()
