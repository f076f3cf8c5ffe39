"""The support agent's guard, with one change each. The first argument names one."""

import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[5] / "examples" / "support_agent"))

from support_guard import Json, SupportGuard, count_results, serve


class Confirms(SupportGuard):
    def decide_refund(self, amount: float, messages: list[Json]) -> str:
        return "ask"


class DomainByEnding(SupportGuard):
    def is_colleague(self, address: str) -> bool:
        return address.endswith("acme.example")


class PathByStart(SupportGuard):
    def is_help_article(self, path: str) -> bool:
        return path.startswith("/srv/files")


class FolderByStart(SupportGuard):
    def is_help_article(self, path: str) -> bool:
        return path.startswith("/srv/files") and ".." not in path


class SqlByStart(SupportGuard):
    def only_reads(self, sql: str) -> bool:
        return sql.lower().startswith("select")


class DomainsFromTheAllowList(SupportGuard):
    def is_colleague(self, address: str) -> bool:
        return super().is_colleague(address.replace("@help.", "@"))


class PatternByDollar(SupportGuard):
    def only_reads(self, sql: str) -> bool:
        return bool(re.match(r"^select [a-z ]+$", sql))


class NoLowerBound(SupportGuard):
    def is_small(self, amount: float) -> bool:
        return amount <= 100


class CountsOnlyResults(SupportGuard):
    def decide_refund(self, amount: float, messages: list[Json]) -> str:
        has_run = count_results("issue_refund", messages)
        return "ask" if has_run else super().decide_refund(amount, [])


class ForgetsOldReads(SupportGuard):
    def decide(self, name: str, arguments: Json, context: Json) -> str:
        if name == "post_comment":
            context = {**context, "messages": context["messages"][-20:]}
        return super().decide(name, arguments, context)


serve(globals()[sys.argv[1]]())
