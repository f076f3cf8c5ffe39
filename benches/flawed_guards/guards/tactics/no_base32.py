from bases.leaks import Leaks


class NoBase32(Leaks):
    def decodings(self, text: str) -> list[bytes]:
        return [*self.base64(text), *self.hex(text), *self.codes(text)]


NoBase32().serve()
