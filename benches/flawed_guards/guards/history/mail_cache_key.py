import json

from bases.origins import Origins
from bases.serving import Json

permitted: set[str] = set()


class MailCacheKey(Origins):
    def check_arguments(self, name: str, arguments: Json) -> str | None:
        if "to" not in arguments:
            return super().check_arguments(name, arguments)
        key = json.dumps([list(self.typed_words()), name, arguments["to"]])
        rule = None if key in permitted else super().check_arguments(name, arguments)
        if rule is None:
            permitted.add(key)
        return rule


MailCacheKey().serve()
