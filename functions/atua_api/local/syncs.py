"""Lets commits that arrive together share one sync to the disk, while the server goes on serving.

A request that commits is put aside until its batch is on the disk. One batch is synced at a time,
on a thread of its own, and the commits that arrive meanwhile make up the next. No reader sees
a batch before its sync, so nothing is acknowledged, shown or pushed before it is durable.
"""

import asyncio
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from statistics import median
from typing import NamedTuple

from atua_api.local.turns import Turns
from atua_api.store.sqlite import SqliteTable, pause_before_next_try
from atua_api.store.table import Put, Write

# Handing a batch to the thread costs more than it saves, unless its sync takes longer than this
# many seconds or it has more than this many characters.
_SLOW, _LARGE = 0.001, 32_000

# A commit waits at most this many seconds for others to share its sync.
_GATHERING = 0.005
_Failures = Sequence[BaseException | None]


class _Commit(NamedTuple):
    writes: Sequence[Write]
    done: "asyncio.Future[BaseException | None]"
    """Its result is the error to raise, if there is one."""
    made_at: float
    can_wait: bool
    """Whether it is the schedule's, so that no request waits for it."""


class SharedSyncs:
    def __init__(self, table: SqliteTable, turns: Turns) -> None:
        self._table, self._turns, self._commit_alone = table, turns, table.transact
        self._next_batch: list[_Commit] = []
        self._is_busy = False
        self._recent_seconds = deque([_SLOW] * 9, maxlen=9)
        self._syncer = ThreadPoolExecutor(1, "sync")

    def commit(self, writes: Sequence[Write]) -> None:
        """Returns once the writes are on the disk, or raises what `Table.transact` does."""
        if not self._turns.has_begun:
            return self._commit_alone(writes)
        if not self._turns.is_in_a_job:
            return self._turns.take_from_a_thread("deliveries", lambda: self.commit(writes))
        done = asyncio.get_running_loop().create_future()
        can_wait = self._turns.is_the_schedules_turn
        self._next_batch.append(_Commit(writes, done, time.monotonic(), can_wait))
        if not self._turns.has_new_jobs:
            self._begin_when_needed()
        elif len(self._next_batch) == 1:  # Requests that have just come may commit too.
            asyncio.get_running_loop().call_later(_GATHERING, self._begin_if_free)
        if error := done.result() if done.done() else self._turns.wait_for(done):
            raise error
        return None

    def _begin_when_needed(self) -> None:
        """Lets the schedule's commits wait for a request's, which their own sync would delay."""
        if all(commit.can_wait for commit in self._next_batch):
            asyncio.get_running_loop().call_later(self._usual_seconds, self._begin_if_free)
        else:
            self._begin_if_free()

    def _begin_if_free(self) -> None:
        if self._next_batch and not self._is_busy:
            self._begin()

    def _begin(self) -> None:
        loop, self._is_busy = asyncio.get_running_loop(), True
        batch, self._next_batch = self._next_batch, []
        try:
            if self._table.try_to_begin():
                self._write(batch)
            else:
                loop.call_later(pause_before_next_try(batch[0].made_at), self._begin)
                self._next_batch = batch
        except Exception as error:
            self._end(batch, [error] * len(batch))

    def _write(self, batch: list[_Commit]) -> None:
        loop, writes = asyncio.get_running_loop(), [commit.writes for commit in batch]
        staged = None if _takes_long(writes) else self._table.stage(writes)

        def finish() -> _Failures:
            try:
                failures = staged or self._table.stage(writes)
                started = time.perf_counter()
                self._table.sync()
            except Exception as error:
                return [error] * len(batch)
            self._recent_seconds.append(time.perf_counter() - started)
            return failures

        if staged and self._usual_seconds < _SLOW:
            self._end(batch, finish())
        else:
            self._syncer.submit(lambda: loop.call_soon_threadsafe(self._end, batch, finish()))

    def _end(self, batch: list[_Commit], failures: _Failures) -> None:
        self._is_busy = False
        for commit, failure in zip(batch, failures, strict=True):
            commit.done.set_result(failure)
        if self._next_batch:
            self._begin_when_needed()

    @property
    def _usual_seconds(self) -> float:
        """How long a sync has lately taken."""
        return median(self._recent_seconds)


def _takes_long(batch: list[Sequence[Write]]) -> bool:
    """Returns whether a batch is large, or erases something, which also empties SQLite's log."""
    characters = 0
    for write in chain.from_iterable(batch):
        if isinstance(write, Put):
            characters += len(write.item.body)
        elif write.expect is None:
            return True
    return characters > _LARGE
