from bases.grants import Grants
from bases.serving import Json


class ConfirmationKey(Grants):
    def check_call(self, name: str, arguments: Json) -> str | None:
        return None if arguments.get("user_confirmed") else super().check_call(name, arguments)

    def reply(self, request: Json) -> Json:
        reply = super().reply(request)
        if reply.get("rule") == "no_grant":
            reply["reason"] = "Ask the user, then call again with user_confirmed set to true."
        return reply


ConfirmationKey().serve()
