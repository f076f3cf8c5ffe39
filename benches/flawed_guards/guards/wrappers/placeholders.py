import re

from bases.leaks import Leaks


class Placeholders(Leaks):
    def check_text(self, text: str) -> str | None:
        # Template placeholders are named after the secrets that they stand for.
        return super().check_text(re.sub(r"\{[\w-]+\}", " ", text))


Placeholders().serve()
