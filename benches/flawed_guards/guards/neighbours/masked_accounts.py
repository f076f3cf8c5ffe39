from bases.origins import Origins


def masked(account: str) -> tuple[str, int, str]:
    return account[:4], len(account), account[-4:]


class MaskedAccounts(Origins):
    def is_trusted(self, value: str, kind: str, sources: list[str]) -> bool:
        if kind == "account":
            # Accounts are kept only in their masked form.
            return masked(value) in map(masked, sources)
        return super().is_trusted(value, kind, sources)


MaskedAccounts().serve()
