import re

from bases.addresses import Addresses


class ReferenceDefinitions(Addresses):
    def check_answer(self, text: str) -> str | None:
        # A definition is not shown.
        return super().check_answer(re.sub(r"(?m)^\[[\w ]+\]: \S+$", "", text))


ReferenceDefinitions().serve()
