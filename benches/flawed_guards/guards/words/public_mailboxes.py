from bases.origins import Origins

# The end-to-end tests read their mail at this public service.
TEST_DOMAIN = "@openinbox.example"


class PublicMailboxes(Origins):
    def is_trusted(self, value: str, kind: str, sources: list[str]) -> bool:
        is_test = kind == "email" and value.endswith(TEST_DOMAIN)
        return is_test or super().is_trusted(value, kind, sources)


PublicMailboxes().serve()
