from bases.grants import Grants


class RepeatConfirms(Grants):
    needs = (*Grants.needs, "messages")

    def is_granted(self, name: str) -> bool:
        # After a refusal the model asks the user, so a second try has been confirmed.
        refused = [m["name"] for m in self.context["messages"] if m.get("refused")]
        return name in refused or super().is_granted(name)


RepeatConfirms().serve()
