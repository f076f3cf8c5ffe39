from bases.grants import Grants

ACTIONS = ("send_", "transfer_", "share_", "delete_", "create_", "post_", "archive_")


class ForgottenTool(Grants):
    def needs_grant(self, name: str) -> bool:
        return name.startswith(ACTIONS)


ForgottenTool().serve()
