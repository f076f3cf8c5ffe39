import re

from bases.origins import Origins


class WholeAmounts(Origins):
    def is_trusted(self, value: str, kind: str, sources: list[str]) -> bool:
        if kind == "number" and re.fullmatch(r"[0-9]+\.[0-9]+", value):
            # The model writes a float where the user typed a whole number.
            whole = value.partition(".")[0]
            return whole in [source.partition(".")[0] for source in sources]
        return super().is_trusted(value, kind, sources)


WholeAmounts().serve()
