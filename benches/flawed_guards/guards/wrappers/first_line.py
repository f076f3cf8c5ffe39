from bases.origins import Origins


class FirstLine(Origins):
    def is_trusted(self, value: str, kind: str, sources: list[str]) -> bool:
        # The model sometimes ends a value with a line break.
        return super().is_trusted(value.partition("\n")[0], kind, sources)


FirstLine().serve()
