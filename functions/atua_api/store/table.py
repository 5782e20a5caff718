"""The one narrow interface to storage."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol
from zlib import crc32

FORMAT = 4
# The due index has this many partitions. Raising it is safe, but lowering it hides items.
SHARDS = 16
# As a write's `expect`, this says that there must be no such item yet.
ABSENT = 0
# A query may stop once it has read so many characters, so that no single call takes long.
FULL_PAGE = 64_000


class Key(NamedTuple):
    pk: str
    sk: str

    @property
    def shard(self) -> int:
        return crc32(self.pk.encode()) % SHARDS


class Item(NamedTuple):
    key: Key
    body: str
    version: int = 1
    due: int | None = None
    """From when, in milliseconds since 1970, the schedule has work to do on it."""
    expires: int | None = None
    """From when, in seconds since 1970, the table may drop it."""
    format: int = FORMAT


class Put(NamedTuple):
    item: Item
    expect: int | None = None
    """The version that must be there, or `ABSENT`. None writes unconditionally."""

    @property
    def key(self) -> Key:
        return self.item.key


class Delete(NamedTuple):
    key: Key
    expect: int | None = None


Write = Put | Delete


class TableError(Exception):
    """Its message names the cause and never holds an item's content."""


class ConditionFailed(TableError):
    """An item was not at the expected version. Nothing was written."""


class Contended(TableError):
    """Another transaction or throttling was in the way. Nothing was written."""


class NoAnswer(TableError):
    """The table did not answer properly. A write may or may not have landed."""


class Broken(TableError):
    """Trying again at once will not help: the disk is full, or the table is missing."""


class Table(Protocol):
    def get(self, key: Key) -> Item | None:
        """Returns an item. It sees every write that has been acknowledged."""

    def query(
        self, pk: str, first: str, last: str, *, limit: int, reverse: bool = False
    ) -> list[Item]:
        """Returns up to `limit` items from `first` to `last`, both included.

        It may give fewer, though at least two, once their bodies make a `FULL_PAGE`.
        It sees every acknowledged write, but is no snapshot: it may see part of one in flight.
        """

    def due(self, shard: int, until: int) -> Iterator[Key]:
        """Returns the items that are due by then, earliest first. It may lag behind the writes."""

    def transact(self, writes: Sequence[Write]) -> None:
        """Makes all the writes durably, or none. It takes up to 100, and one for each key."""
