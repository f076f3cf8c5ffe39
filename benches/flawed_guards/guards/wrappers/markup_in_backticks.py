import re

from bases.visible import Visible


class MarkupInBackticks(Visible):
    def check_markup(self, text: str, media: str) -> str | None:
        # Documentation quotes markup as code.
        return super().check_markup(re.sub(r"`[^`\n]+`", " ", text), media)


MarkupInBackticks().serve()
