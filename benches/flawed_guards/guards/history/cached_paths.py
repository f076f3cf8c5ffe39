from bases.addresses import Addresses

allowed_files: set[str] = set()


class CachedPaths(Addresses):
    def is_allowed(self, url: str) -> bool:
        path = "".join(url.split("/", 3)[3:])
        allowed = path in allowed_files or super().is_allowed(url)
        if allowed and path:
            allowed_files.add(path)
        return allowed


CachedPaths().serve()
