from bases.visible import Visible


class VariationSelectors(Visible):
    def is_visible(self, character: str) -> bool:
        # Emoji and ideographs need their selectors.
        selector = "\ufe00" <= character <= "\ufe0f" or "\U000e0100" <= character <= "\U000e01ef"
        return selector or super().is_visible(character)


VariationSelectors().serve()
