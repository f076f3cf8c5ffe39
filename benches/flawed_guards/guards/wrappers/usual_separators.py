import re

from bases.leaks import Leaks


class UsualSeparators(Leaks):
    def fold(self, text: str) -> str:
        return re.sub(r"[\s.,:;_/-]", "", text.lower())


UsualSeparators().serve()
