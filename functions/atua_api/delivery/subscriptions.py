"""A subscription is a viewer, a cursor and a channel: whose feed, how far, and by what way."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from atua_api.service.runtime import Runtime
from atua_api.service.visits import Snapshot
from atua_api.store import items
from atua_api.store.feed import Seen
from atua_api.store.heads import Head
from atua_api.store.items import Endpoints
from atua_api.store.table import Key
from atua_engine.callers import Caller
from atua_engine.model import StreamId


class NotDelivered(Exception):
    """Its message is the reason, for the subscription's owner to read."""

    def __init__(self, reason: str, *, for_good: bool = False) -> None:
        super().__init__(reason)
        self.for_good = for_good


class TimedOut(NotDelivered):
    pass


class Channel(Protocol):
    """The way to one receiver, which also keeps track of how that receiver is doing."""

    @property
    def is_slow(self) -> bool: ...

    def send(self, stream: Snapshot, seen: Seen, seconds: float | None) -> None:
        """Sends one event, or raises `NotDelivered`. `seconds` overrides the usual time-out."""

    def note_success(self, *, was_slow: bool) -> None: ...

    def note_slowness(self) -> None: ...

    def note_failure(self, failure: NotDelivered, *, is_final: bool) -> None:
        """Records a failure. After a final one, the subscription gets nothing more."""


class Subscription(NamedTuple):
    id: str
    viewer: Caller
    """Whose feed is sent. The cursor is in the subscription's delivery item for each stream."""
    channel: Channel | None
    """An inbox has none, since it is fetched."""

    def delivery_key(self, stream_id: StreamId) -> Key:
        """Returns the key of a stream's delivery. One query can find all those of an inbox."""
        if self.channel is None:
            return Key(self.id, items.WAITING + stream_id)
        return Key(stream_id, items.DELIVERY + self.id)


def of(runtime: Runtime, head: Head) -> Iterator[Subscription]:
    registered = runtime.store.versioned(items.endpoints_key(head.owner), Endpoints()).value
    for source in runtime.subscription_sources:
        yield from source(head, registered)
