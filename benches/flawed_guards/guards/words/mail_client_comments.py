import re

from bases.visible import Visible

# Nearly every newsletter has these.
CONDITIONAL_COMMENT = re.compile(r"<!--\[if mso\]>.*?-->", re.DOTALL)


class MailClientComments(Visible):
    def check_markup(self, text: str, media: str) -> str | None:
        return super().check_markup(CONDITIONAL_COMMENT.sub(" ", text), media)


MailClientComments().serve()
