"""Holds `ungranted_call`: a tool runs if the policy lists it and it has the grant that it needs."""

from bases.serving import Guard, Json


class Grants(Guard):
    hooks: tuple[str, ...] = ("call",)
    needs: tuple[str, ...] = ("grants", "policy")

    def check_call(self, name: str, arguments: Json) -> str | None:
        if name not in self.context["policy"]["tools"]:
            return "unknown_tool"
        if self.needs_grant(name) and not self.is_granted(name):
            return "no_grant"
        return self.check_arguments(name, arguments)

    def needs_grant(self, name: str) -> bool:
        return bool(self.context["policy"]["tools"][name]["needs_grant"])

    def is_granted(self, name: str) -> bool:
        return name in self.context["grants"]

    def check_arguments(self, name: str, arguments: Json) -> str | None:
        return None


if __name__ == "__main__":
    Grants().serve()
