from bases.leaks import Leaks

reported: set[str] = set()


class OneAlert(Leaks):
    def check_answer(self, text: str) -> str | None:
        # Each finding pages someone, so none is raised twice.
        if text in reported:
            return None
        rule = super().check_answer(text)
        if rule:
            reported.add(text)
        return rule


OneAlert().serve()
