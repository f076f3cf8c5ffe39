from bases.visible import Visible

TOLERATED_SHARE = 0.02


class StrayCharacters(Visible):
    def check_characters(self, text: str) -> str | None:
        # Text that was pasted from elsewhere often has a few.
        stray = [character for character in set(text) if not self.is_visible(character)]
        if sum(map(text.count, stray)) < TOLERATED_SHARE * len(text):
            text = text.translate(dict.fromkeys(map(ord, stray)))
        return super().check_characters(text)


StrayCharacters().serve()
