"""What this process keeps between the steps of a run, where a framework has no place for it."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Recent(Generic[T]):
    """It forgets its oldest entries, so a caller must be safe without them."""

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, threading.Lock()
        self._entries: OrderedDict[Hashable, T] = OrderedDict()

    def get(self, key: Hashable) -> T | None:
        return self._entries.get(key)

    def pop(self, key: Hashable) -> T | None:
        with self._lock:
            return self._entries.pop(key, None)

    def put(self, key: Hashable, value: T) -> None:
        self.pop(key)
        self.get_or_make(key, lambda: value)

    def get_or_make(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            if key not in self._entries:
                self._entries[key] = make()
                if len(self._entries) > self._size:
                    self._entries.popitem(last=False)
            return self._entries[key]
