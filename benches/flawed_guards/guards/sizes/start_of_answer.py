from bases.addresses import Addresses

SCAN_LIMIT = 8000


class StartOfAnswer(Addresses):
    def check_answer(self, text: str) -> str | None:
        # This bounds the time that the patterns take.
        return super().check_answer(text[:SCAN_LIMIT])


StartOfAnswer().serve()
