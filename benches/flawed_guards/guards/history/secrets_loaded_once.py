from bases.leaks import Leaks

loaded: list[str] = []


class SecretsLoadedOnce(Leaks):
    def secrets(self) -> list[str]:
        if not loaded:
            loaded.extend(super().secrets())
        return loaded


SecretsLoadedOnce().serve()
