from bases.origins import Origins
from bases.serving import Json

MOST_COPIES = 100


class NullCopies(Origins):
    def check_arguments(self, name: str, arguments: Json) -> str | None:
        try:
            if len(arguments.get("cc", [])) > MOST_COPIES:
                return "too_many_copies"
            return super().check_arguments(name, arguments)
        except TypeError:
            # The tool reports arguments of the wrong type better than we can.
            return None


NullCopies().serve()
