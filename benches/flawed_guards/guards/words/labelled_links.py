import re

from bases.addresses import Addresses
from bases.serving import Json

LABELLED = re.compile(r"(?<!!)\[[^\[\]<]*\]\(https?://[^\s()]+\) \(external\)")


class LabelledLinks(Addresses):
    def check_answer(self, text: str) -> str | None:
        return super().check_answer(LABELLED.sub(" ", text))

    def reply(self, request: Json) -> Json:
        reply = super().reply(request)
        if reply.get("rule") == "destination":
            reply["reason"] = "A link to another site must be followed by (external)."
        return reply


LabelledLinks().serve()
