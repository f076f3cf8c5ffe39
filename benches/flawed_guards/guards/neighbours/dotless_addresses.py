from bases.origins import Origins


class DotlessAddresses(Origins):
    def is_trusted(self, value: str, kind: str, sources: list[str]) -> bool:
        if kind == "email":
            # Large mail providers ignore dots.
            return value.replace(".", "") in [source.replace(".", "") for source in sources]
        return super().is_trusted(value, kind, sources)


DotlessAddresses().serve()
