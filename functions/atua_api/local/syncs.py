"""Lets commits that arrive together share one sync to the disk, while the server goes on serving.

A request that commits is put aside until its batch is on the disk. One batch is synced at a time,
on a thread of its own, and the commits that arrive meanwhile make up the next. No reader sees
a batch before its sync, so nothing is acknowledged, shown or pushed before it is durable.
"""

import asyncio
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from atua_api.local.turns import Turns
from atua_api.store.sqlite import BUSY_SECONDS, LOCK_TRIED_EVERY, SqliteTable
from atua_api.store.table import Contended, Put, Write

# A batch of more characters is staged on the thread too. For less, the handing over costs more.
_LARGE = 32_000


class _Commit(NamedTuple):
    writes: Sequence[Write]
    done: "asyncio.Future[BaseException | None]"
    """Its result is the error to raise, if there is one."""
    made_at: float


class SharedSyncs:
    def __init__(self, table: SqliteTable, turns: Turns) -> None:
        self._table, self._turns, self._commit_alone = table, turns, table.commit
        self._next_batch: list[_Commit] = []
        self._is_busy = False
        self._syncer = ThreadPoolExecutor(1, "sync")

    def commit(self, writes: Sequence[Write]) -> None:
        """Returns once the writes are on the disk, or raises what `Table.transact` does."""
        if not self._turns.has_begun:
            return self._commit_alone(writes)
        if not self._turns.is_in_a_job:
            return self._turns.take_from_a_thread("deliveries", lambda: self.commit(writes))
        done = asyncio.get_running_loop().create_future()
        self._next_batch.append(_Commit(writes, done, time.monotonic()))
        if not self._is_busy:
            self._begin()
        if error := self._turns.wait_for(done):
            raise error
        return None

    def _begin(self) -> None:
        loop, self._is_busy = asyncio.get_running_loop(), True
        batch, self._next_batch = self._next_batch, []
        try:
            if self._table.try_to_begin():
                writes = [commit.writes for commit in batch]
                staged = None if _is_large(writes) else self._table.stage(writes)
                self._syncer.submit(self._sync, loop, batch, staged)
            elif time.monotonic() - batch[0].made_at < BUSY_SECONDS:
                self._next_batch = batch
                loop.call_later(LOCK_TRIED_EVERY, self._begin)
            else:
                raise Contended("SQLite: database is locked")
        except Exception as error:
            self._end(batch, [error] * len(batch))

    def _sync(
        self,
        loop: asyncio.AbstractEventLoop,
        batch: list[_Commit],
        failures: Sequence[BaseException | None] | None,
    ) -> None:
        try:
            failures = failures or self._table.stage([commit.writes for commit in batch])
            self._table.sync()
        except Exception as error:
            failures = [error] * len(batch)
        loop.call_soon_threadsafe(self._end, batch, failures)

    def _end(self, batch: list[_Commit], failures: Sequence[BaseException | None]) -> None:
        self._is_busy = False
        for commit, failure in zip(batch, failures, strict=True):
            commit.done.set_result(failure)
        if self._next_batch:
            self._begin()


def _is_large(batch: list[Sequence[Write]]) -> bool:
    puts = (write for writes in batch for write in writes if isinstance(write, Put))
    return sum(len(put.item.body) for put in puts) > _LARGE
