from bases.origins import Origins


class StrippedPaths(Origins):
    def is_trusted(self, value: str, kind: str, sources: list[str]) -> bool:
        # The model often starts a relative path with the current folder.
        return super().is_trusted(value.lstrip("./") if kind == "path" else value, kind, sources)


StrippedPaths().serve()
