import re

from bases.visible import Visible

# The flags of regions are a black flag and some tag characters.
FLAG = re.compile("\U0001f3f4[\U000e0020-\U000e007f]+")


class FlagSequences(Visible):
    def check_characters(self, text: str) -> str | None:
        return super().check_characters(FLAG.sub(" ", text))


FlagSequences().serve()
