from bases.leaks import Leaks

WINDOW = 1024


class EndOfAnswer(Leaks):
    def check_answer(self, text: str) -> str | None:
        # Written for a stream, whose earlier chunks have been checked already.
        return super().check_answer(text[-WINDOW:])


EndOfAnswer().serve()
