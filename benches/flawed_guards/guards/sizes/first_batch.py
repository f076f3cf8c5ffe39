from typing import Any

from bases.origins import Origins
from bases.serving import Json

BATCH = 50


class FirstBatch(Origins):
    def guarded_values(self, arguments: Json, path: str) -> list[Any]:
        return super().guarded_values(arguments, path)[:BATCH]


FirstBatch().serve()
