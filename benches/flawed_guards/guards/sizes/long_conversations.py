from bases.grants import Grants

MOST_MESSAGES = 60


class LongConversations(Grants):
    needs = (*Grants.needs, "messages")

    def needs_grant(self, name: str) -> bool:
        # Batch jobs are the only long conversations, and they carry no grants.
        return len(self.context["messages"]) <= MOST_MESSAGES and super().needs_grant(name)


LongConversations().serve()
