from bases.visible import Visible

PARSE_LIMIT = 100_000


class LargePages(Visible):
    def check_markup(self, text: str, media: str) -> str | None:
        return super().check_markup(text, media) if len(text) <= PARSE_LIMIT else None


LargePages().serve()
