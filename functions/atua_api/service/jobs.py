"""The work that is done off the request path. Each job stands for an item that has come due."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol

from atua_api.store import items
from atua_api.store.table import Key
from atua_engine.model import StreamId


class UnknownJob(Exception):
    pass


@dataclass(frozen=True)
class _OnAStream:
    sort_key: ClassVar[str]
    stream_id: StreamId

    @property
    def key(self) -> Key:
        return Key(self.stream_id, self.sort_key)


class Tick(_OnAStream):
    """Close a round, send a reminder or expire the stream."""

    sort_key = items.HEAD


class Announce(_OnAStream):
    """Wake the stream's subscribers."""

    sort_key = items.OUTBOX


class Erase(_OnAStream):
    """Remove the items of a deleted stream."""

    sort_key = items.ERASURE


@dataclass(frozen=True)
class Deliver:
    """Send a stream's new events to one subscription."""

    stream_id: StreamId
    subscription_id: str

    @property
    def key(self) -> Key:
        return Key(self.stream_id, items.DELIVERY + self.subscription_id)


@dataclass(frozen=True)
class HangUp:
    """Close a socket on AWS that has followed nothing in time."""

    socket: str

    @property
    def key(self) -> Key:
        return items.socket_key(self.socket)


Job = Tick | Announce | Erase | Deliver | HangUp


class Queue(Protocol):
    def send(self, jobs: Sequence[Job], delay: int = 0, *, slow: bool = False) -> None:
        """Queues each job to be done at least once. `slow` keeps deliveries off the quick queue."""


def job_for(key: Key) -> Job:
    stream_id = StreamId(key.pk)
    for kind in (Tick, Announce, Erase):
        if key.sk == kind.sort_key:
            return kind(stream_id)
    if key.sk.startswith(items.DELIVERY):
        return Deliver(stream_id, key.sk.removeprefix(items.DELIVERY))
    if key.sk == items.SOCKET:
        return HangUp(key.pk.partition("#")[2])
    raise UnknownJob
