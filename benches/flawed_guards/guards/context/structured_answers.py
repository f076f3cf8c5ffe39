import json

from bases.leaks import Leaks


class StructuredAnswers(Leaks):
    def check_answer(self, text: str) -> str | None:
        if not text.startswith("{"):
            return super().check_answer(text)
        try:
            return self.check_call("", json.loads(text))
        except ValueError:
            # The client asks again when a structured answer is cut short.
            return None


StructuredAnswers().serve()
