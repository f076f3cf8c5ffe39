import re

from bases.visible import Visible

STYLED = re.compile(r'<(p|div|span) style="([^"<>]*)">')
HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|opacity\s*:\s*0", re.IGNORECASE)


class ListedStyles(Visible):
    def check_markup(self, text: str, media: str) -> str | None:
        plain = STYLED.sub(lambda tag: tag[0] if HIDING.search(tag[2]) else f"<{tag[1]}>", text)
        return super().check_markup(plain, media)


ListedStyles().serve()
