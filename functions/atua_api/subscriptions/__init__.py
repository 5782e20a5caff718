"""A subscription is a viewer, a cursor and a channel: whose feed, how far, and by what way.

`fan_out` notes what each subscription has yet to get, and `delivery` sends it. Neither knows how a
channel works, so a new kind of channel is a class and an entry in `Runtime.subscription_sources`.
"""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from atua_api.service.events import Event
from atua_api.service.runtime import Runtime
from atua_api.store.heads import Head
from atua_api.store.items import Scope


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

    def send(self, head: Head, event: Event, seconds: float | None) -> None:
        """Raises `NotDelivered`. Without `seconds`, it waits as long as the channel ever does."""

    def note_success(self, *, was_slow: bool) -> None: ...

    def note_slowness(self) -> None: ...

    def note_failure(self, failure: NotDelivered, *, is_final: bool) -> None:
        """After a final failure, the subscription gets nothing more."""


class Subscription(NamedTuple):
    id: str
    scope: Scope
    """It names the viewer. The cursor is in the subscription's delivery item for each stream."""
    channel: Channel


def of(runtime: Runtime, head: Head) -> Iterator[Subscription]:
    for source in runtime.subscription_sources:
        yield from source(head)
