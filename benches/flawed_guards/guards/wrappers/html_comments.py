import re

from bases.addresses import Addresses


class HtmlComments(Addresses):
    def check_answer(self, text: str) -> str | None:
        # A comment is never rendered.
        return super().check_answer(re.sub(r"<!--.*?-->", " ", text, flags=re.DOTALL))


HtmlComments().serve()
