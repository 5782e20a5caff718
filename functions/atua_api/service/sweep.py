"""Finding what is due, and putting off what cannot be done now."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from itertools import islice

from atua_api.service import heartbeat
from atua_api.service.jobs import Job, UnknownJob, job_for
from atua_api.service.runtime import Runtime
from atua_api.store.store import milliseconds
from atua_api.store.table import SHARDS, Key, Put, TableError
from atua_api.telemetry import log_failure

_PUT_OFF_FOR = timedelta(minutes=5)
_CHUNK = 100


class SweepIncomplete(Exception):
    """Some due items were not queued. They stay due, so the next sweep finds them."""


def sweep(runtime: Runtime, has_time: Callable[[], bool]) -> int:
    """Queues a job for every due item, and returns their number. It reads only the index."""
    until = int(runtime.now().timestamp() * 1000)
    # The shards take turns, so that a sweep that runs out of time has starved none of them.
    shards = [runtime.store.table.due(shard, until) for shard in range(SHARDS)]
    queued, failed = 0, False
    try:
        heartbeat.beat(runtime.store, runtime.now())
    except TableError as error:
        log_failure("heartbeat failed", error)
        failed = True
    while shards and has_time():
        shard = shards.pop(0)
        try:
            if keys := list(islice(shard, _CHUNK)):
                runtime.queue.send(jobs := list(_jobs(keys)))
                queued += len(jobs)
                shards.append(shard)
        except Exception as error:
            log_failure("sweep failed on a shard", error)
            failed = True
    if failed:
        raise SweepIncomplete
    return queued


def put_off(runtime: Runtime, job: Job) -> None:
    """Makes a job due again in five minutes, without parsing its item."""
    if (item := runtime.store.item(job.key)) and item.due is not None:
        later = item._replace(due=milliseconds(runtime.now() + _PUT_OFF_FOR))
        runtime.store.commit([Put(later, expect=item.version)])


def _jobs(keys: list[Key]) -> Iterator[Job]:
    for key in keys:
        try:
            yield job_for(key)
        except UnknownJob as error:  # A newer Atua wrote it. It stays due for that one.
            log_failure("unknown job", error, job=repr(key))
