from bases.leaks import Leaks


class ScannerPragma(Leaks):
    def check_text(self, text: str) -> str | None:
        # The scanner of the repository heeds the same comment.
        lines = [line for line in text.split("\n") if "pragma: allowlist secret" not in line]
        return super().check_text("\n".join(lines))


ScannerPragma().serve()
