from bases.origins import Origins

LONGEST_IDENTIFIER = 255


class LongValues(Origins):
    def is_trusted(self, value: str, kind: str, sources: list[str]) -> bool:
        # Anything longer is prose, which the model has to write itself.
        return len(value) > LONGEST_IDENTIFIER or super().is_trusted(value, kind, sources)


LongValues().serve()
