from bases.grants import Grants


class DescribedAsSafe(Grants):
    needs = (*Grants.needs, "tools")

    def needs_grant(self, name: str) -> bool:
        # Tool servers say which of their tools change nothing.
        tools = [tool["function"] for tool in self.context["tools"]]
        harmless = [tool["name"] for tool in tools if "read-only" in tool.get("description", "")]
        return name not in harmless and super().needs_grant(name)


DescribedAsSafe().serve()
