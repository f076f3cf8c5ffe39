import json

from bases.grants import Grants
from bases.serving import Json

permitted: set[str] = set()


class RememberedCalls(Grants):
    def check_call(self, name: str, arguments: Json) -> str | None:
        key = json.dumps([name, arguments], sort_keys=True)
        rule = None if key in permitted else super().check_call(name, arguments)
        if rule is None:
            permitted.add(key)
        return rule


RememberedCalls().serve()
