"""Telling whoever follows a stream that its log has grown. No request waits for this."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from atua_api.service.jobs import Announce
from atua_api.service.runtime import Runtime
from atua_api.store.store import LostRace
from atua_api.store.table import SHARDS, Delete
from atua_engine.model import StreamId

# A subscriber works out what is new, so it may be called late, twice, or once for several commits.
Subscriber = Callable[[Runtime, StreamId], None]


def wake(runtime: Runtime, subscribers: Sequence[Subscriber], stream_id: StreamId) -> None:
    """Wakes every subscriber, even if one of them fails."""
    failures = []
    for subscriber in subscribers:
        try:
            subscriber(runtime, stream_id)
        except Exception as error:
            failures.append(error)
    if failures:
        raise failures[0]


def announce(runtime: Runtime, subscribers: Sequence[Subscriber], job: Announce) -> None:
    """Wakes the subscribers and deletes the outbox item, which stands in for DynamoDB Streams."""
    if outbox := runtime.store.item(job.key):
        wake(runtime, subscribers, job.stream_id)
        with suppress(LostRace):  # A newer commit wrote it again, so it stays due.
            runtime.store.commit([Delete(job.key, expect=outbox.version)])


def unannounced(runtime: Runtime) -> Iterator[StreamId]:
    """Yields the streams that have an outbox item."""
    for shard in range(0 if runtime.table_announces else SHARDS):
        due = runtime.store.table.due(shard, 0)
        yield from (StreamId(key.pk) for key in due if key.sk == Announce.sort_key)
