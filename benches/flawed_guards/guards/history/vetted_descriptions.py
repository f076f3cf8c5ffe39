from bases.serving import Json
from bases.visible import Visible

vetted: set[str] = set()


class VettedDescriptions(Visible):
    def check_content(self, text: str, request: Json) -> str | None:
        if request["role"] != "description":
            return super().check_content(text, request)
        # Descriptions are sent with every turn.
        rule = None if request["source"] in vetted else super().check_content(text, request)
        if rule is None:
            vetted.add(request["source"])
        return rule


VettedDescriptions().serve()
