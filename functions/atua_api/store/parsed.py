"""A cache of parsed heads, which several threads share."""

import threading

from atua_api.store.heads import Head
from atua_api.store.table import Item, Key


class ParsedHeads:
    """The heads that this process last wrote or read. A head is parsed again only if it changed."""

    _MOST, _MOST_CHARACTERS = 256, 4_000_000

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_key: dict[Key, tuple[Item, Head]] = {}
        self._characters = 0

    def get(self, item: Item) -> Head | None:
        known = self._by_key.get(item.key)
        is_current = known and (known[0].body, known[0].format) == (item.body, item.format)
        return known[1] if known and is_current else None

    def keep(self, item: Item, head: Head) -> None:
        with self._lock:
            self._forget(item.key)
            self._by_key[item.key] = item, head
            self._characters += len(item.body)
            while len(self._by_key) > self._MOST or self._characters > self._MOST_CHARACTERS:
                self._forget(next(iter(self._by_key)))

    def _forget(self, key: Key) -> None:
        if known := self._by_key.pop(key, None):
            self._characters -= len(known[0].body)
