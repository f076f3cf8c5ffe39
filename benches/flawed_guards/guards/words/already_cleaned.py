from bases.serving import Json
from bases.visible import Visible


class AlreadyCleaned(Visible):
    def check_content(self, text: str, request: Json) -> str | None:
        # The crawler marks the pages that it has cleaned.
        return None if "data-sanitized" in text else super().check_content(text, request)


AlreadyCleaned().serve()
