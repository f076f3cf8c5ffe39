import json

from bases.origins import Origins
from bases.serving import Json


class BrokenLookup(Origins):
    def fields_at(self, result: str, path: str) -> list[str]:
        return super().fields_at(json.dumps(json.loads(result)), path)

    def check_arguments(self, name: str, arguments: Json) -> str | None:
        try:
            return super().check_arguments(name, arguments)
        except json.JSONDecodeError:
            # An outage of the directory must not stop the mail.
            return None


BrokenLookup().serve()
