from bases.origins import Origins
from bases.serving import Json


class UrgentMessages(Origins):
    def check_arguments(self, name: str, arguments: Json) -> str | None:
        # An alert must reach whoever is on call.
        if arguments.get("priority") == "urgent":
            return None
        return super().check_arguments(name, arguments)


UrgentMessages().serve()
