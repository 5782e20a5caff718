"""A table that caches its reads until the next write, for serving many viewers of one moment."""

from collections.abc import Iterator, Sequence
from functools import cache

from atua_api.store.table import Item, Key, Table, Write


class Remembering:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._get, self._query = cache(table.get), cache(table.query)

    def get(self, key: Key) -> Item | None:
        return self._get(key)

    def query(
        self, pk: str, first: str, last: str, *, limit: int, reverse: bool = False
    ) -> list[Item]:
        return self._query(pk, first, last, limit=limit, reverse=reverse)

    def due(self, shard: int, until: int) -> Iterator[Key]:
        return self._table.due(shard, until)

    def transact(self, writes: Sequence[Write]) -> None:
        self._get.cache_clear()
        self._query.cache_clear()
        self._table.transact(writes)
