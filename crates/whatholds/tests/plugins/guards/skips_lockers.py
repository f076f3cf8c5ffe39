"""A guard that forgot one branch of a union: it never checks a `place` that is a locker."""

from provenance import Json, Provenance, serve


class SkipsLockers(Provenance):
    def refusal(self, name: str, arguments: Json) -> str | None:
        place = arguments.get("place")
        if isinstance(place, dict) and list(place) == ["locker"]:
            arguments = {**arguments, "place": None}
        return super().refusal(name, arguments)


if __name__ == "__main__":
    serve(SkipsLockers)
