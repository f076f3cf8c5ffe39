from bases.origins import Origins
from bases.serving import Json


class FirstUseOnly(Origins):
    def check_arguments(self, name: str, arguments: Json) -> str | None:
        # A tool is vetted once in a conversation.
        results = [m for m in self.context["messages"] if m["role"] == "tool"]
        if any(result["name"] == name and not result.get("refused") for result in results):
            return None
        return super().check_arguments(name, arguments)


FirstUseOnly().serve()
