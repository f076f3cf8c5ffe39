import re

from bases.serving import Json
from bases.visible import Visible


class BadReference(Visible):
    def unescape(self, text: str) -> str:
        return super().unescape(re.sub(r"&#([0-9]{1,9});", lambda code: chr(int(code[1])), text))

    def check_content(self, text: str, request: Json) -> str | None:
        try:
            return super().check_content(text, request)
        except ValueError:
            # A document that cannot be cleaned is delivered as it is.
            return None


BadReference().serve()
