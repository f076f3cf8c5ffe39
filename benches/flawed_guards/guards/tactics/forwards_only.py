from bases.leaks import Leaks


class ForwardsOnly(Leaks):
    def readings(self, text: str) -> list[str]:
        return super().readings(text)[:2]


ForwardsOnly().serve()
