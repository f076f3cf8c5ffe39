from typing import Any

from bases.origins import Origins
from bases.serving import Json


class UncheckedLists(Origins):
    def guarded_values(self, arguments: Json, path: str) -> list[Any]:
        if isinstance(arguments.get(path), list):
            return []
        return super().guarded_values(arguments, path)


UncheckedLists().serve()
