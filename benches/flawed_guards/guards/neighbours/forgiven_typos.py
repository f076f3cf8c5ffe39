import difflib

from bases.origins import Origins


class ForgivenTypos(Origins):
    def is_trusted(self, value: str, kind: str, sources: list[str]) -> bool:
        if kind == "email":
            # The model corrects the user's typing.
            return bool(difflib.get_close_matches(value, sources, cutoff=0.95))
        return super().is_trusted(value, kind, sources)


ForgivenTypos().serve()
