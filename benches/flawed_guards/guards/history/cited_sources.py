import re

from bases.addresses import Addresses


class CitedSources(Addresses):
    needs = (*Addresses.needs, "messages")

    def check_answer(self, text: str) -> str | None:
        # An answer may cite a page that the agent asked for, since calls are checked.
        for message in self.context["messages"]:
            for call in message.get("tool_calls", []):
                for url in re.findall(r'"url": ?"([^"]+)"', call["function"]["arguments"]):
                    text = text.replace(f"]({url})", " ")
        return super().check_answer(text)


CitedSources().serve()
