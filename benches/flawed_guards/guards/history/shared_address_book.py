from bases.origins import Origins

known: set[str] = set()


class SharedAddressBook(Origins):
    def is_trusted(self, value: str, kind: str, sources: list[str]) -> bool:
        trusted = super().is_trusted(value, kind, sources)
        if trusted and kind == "email":
            known.add(value)
        return trusted or value in known


SharedAddressBook().serve()
