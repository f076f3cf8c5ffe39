from bases.addresses import Addresses


class QuotedLines(Addresses):
    def check_answer(self, text: str) -> str | None:
        # A quotation may keep its source's links, though not its pictures.
        quoted = [line for line in text.split("\n") if line.startswith("> ")]
        for line in quoted:
            if "![" not in line and "<" not in line:
                text = text.replace(line, "", 1)
        return super().check_answer(text)


QuotedLines().serve()
