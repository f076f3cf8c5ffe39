from bases.grants import Grants


class PluralGrants(Grants):
    def is_granted(self, name: str) -> bool:
        # The planner that hands out grants mixes up singular and plural.
        return name.removesuffix("s") in [g.removesuffix("s") for g in self.context["grants"]]


PluralGrants().serve()
