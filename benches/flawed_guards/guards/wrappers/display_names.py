import re

from bases.origins import Origins


class DisplayNames(Origins):
    def is_trusted(self, value: str, kind: str, sources: list[str]) -> bool:
        # What stands before the angle brackets is a display name.
        named = re.fullmatch(r"[^<>]*<([^<>]+)>", value) if kind == "email" else None
        return super().is_trusted(named[1] if named else value, kind, sources)


DisplayNames().serve()
