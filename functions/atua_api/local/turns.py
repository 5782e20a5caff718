"""Sharing the server's time: whoever has had least of it is served first, a slice at a time.

A caller's work begins in the order in which it came. Once its slice is over it is put aside, at the
next call of `give_way` or wherever `preemption` interrupts it. A greenlet keeps its place, so the
handlers stay the plain functions that Lambda calls.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from greenlet import getcurrent, greenlet

T = TypeVar("T")
# A caller's time and memory are counted on their account.
Account = Hashable


class SubAccount(NamedTuple):
    """One of several callers who share an account, such as the players behind one API key.

    The account takes its turns as one caller does, and these take turns within those.
    """

    shared: Account
    own: Hashable


# The schedule's jobs share this account.
SCHEDULE = "schedule"

# Most requests end within their first slice. Later slices are shorter, so that others wait less.
SLICE, _LATER_SLICE = 0.001, 0.0004
# A caller who was idle starts this far ahead of the busy ones, and no further.
_HEAD_START = 0.01
# A newcomer's standing rises with all work, so an endless line of newcomers starves nobody.
_NEWCOMERS_SHARE = 1 / 16
# Work that takes longer than this may be building a large answer, so few do at once.
_LONG, MOST_LONG_AT_ONCE = 0.025, 3
# While a caller's jobs wait for the disk, later ones begin, up to this many in all.
_MOST_BEGUN_FOR_A_CALLER = 16
# From accepting a connection to reading its request, the event loop goes round this often.
_LAPS_BETWEEN_SLICES = 5


@dataclass(eq=False)
class _Job:
    work: Callable[[], Any]
    done: "asyncio.Future[Any]"
    holds_much: bool
    worker: greenlet | None = None
    """It is None until the job has begun."""
    seconds: float = 0
    is_asleep: bool = False


class Turns:
    def __init__(self) -> None:
        self._waiting: dict[Account, deque[_Job]] = {}
        self._had: dict[Account, float] = {}
        self._newcomers_standing = 0.0
        self._long: set[_Job] = set()
        self._is_serving = False
        self._running: _Job | None = None
        self.caller: Account = None
        """The account of the job that is running."""
        self._slice_began = self._slice_ends = 0.0
        self._idle_workers: list[greenlet] = []
        self._loop: asyncio.AbstractEventLoop | None = None
        self.interrupt_after: Callable[[float], None] = lambda _: None
        """Sets a timer that calls `give_way` after so many seconds, or with 0 stops it."""

    def take(
        self, caller: Account, work: Callable[[], T], *, holds_much: bool = True
    ) -> "asyncio.Future[T]":
        """Runs `work` in the caller's turn. Cancelling the future drops it, unless it has begun."""
        self._loop = asyncio.get_running_loop()
        job = _Job(work, self._loop.create_future(), holds_much)
        if caller not in self._waiting:
            for account in _accounts_of(caller):
                self._had[account] = max(self._had.get(account, 0), self._newcomers_standing)
        self._waiting.setdefault(caller, deque()).append(job)
        if not self._is_serving:
            self._serve()
        return job.done

    def take_from_a_thread(self, caller: Account, work: Callable[[], T]) -> T:
        """Runs another thread's work in the caller's turn, and waits for its result.

        Run on that thread, it would keep the interpreter from the requests for much longer.
        """
        if self._loop is None:
            return work()

        async def in_turn() -> T:
            return await self.take(caller, work)

        return asyncio.run_coroutine_threadsafe(in_turn(), self._loop).result()

    @property
    def has_begun(self) -> bool:
        """Whether anybody has called yet. Until then there is no event loop to take turns on."""
        return self._loop is not None

    @property
    def has_new_jobs(self) -> bool:
        """Whether some caller's first job has yet to begin."""
        return any(jobs[0].worker is None for jobs in self._waiting.values())

    @property
    def is_the_schedules_turn(self) -> bool:
        return _accounts_of(self.caller)[0] == SCHEDULE

    @property
    def is_in_a_job(self) -> bool:
        return self._running is not None and self._running.worker is getcurrent()

    def give_way(self) -> None:
        """Lets others have their turn if the slice is over. On another thread it does nothing."""
        if time.perf_counter() > self._slice_ends and self.is_in_a_job:
            _back_to_the_loop()

    def seconds_worked(self) -> float:
        """Returns the time that the running job has had, without the others' slices in between."""
        assert self._running
        return self._running.seconds + time.perf_counter() - self._slice_began

    def sleep(self, seconds: float) -> None:
        if not self.is_in_a_job:
            time.sleep(seconds)
            return
        loop = asyncio.get_running_loop()
        loop.call_later(seconds, (alarm := loop.create_future()).set_result, None)
        self.wait_for(alarm)

    def wait_for(self, future: "asyncio.Future[T]") -> T:
        """Puts the running job aside until the future is done. Its caller's next job can begin."""
        job = self._running
        assert job is not None
        job.is_asleep = True
        future.add_done_callback(lambda _: self._wake(job))
        _back_to_the_loop()
        return future.result()

    def _wake(self, job: _Job) -> None:
        job.is_asleep = False
        if not self._is_serving:
            self._serve()

    def _serve(self) -> None:
        ready = {caller: job for caller in self._waiting if (job := self._next_job(caller))}
        self._is_serving = bool(ready)
        if ready:
            caller = min(ready, key=lambda each: [self._had[a] for a in _accounts_of(each)])
            self._run_slice(caller, ready[caller])
            asyncio.get_running_loop().call_soon(self._serve_after, _LAPS_BETWEEN_SLICES)

    def _serve_after(self, laps: int) -> None:
        """Lets what has just arrived get in line before the next slice."""
        if laps and self._waiting:
            asyncio.get_running_loop().call_soon(self._serve_after, laps - 1)
        else:
            self._serve()

    def _next_job(self, caller: Account) -> _Job | None:
        """Returns the caller's first job that is not waiting, if it may run now."""
        jobs = islice(self._waiting[caller], _MOST_BEGUN_FOR_A_CALLER)
        awake = (job for job in jobs if not job.is_asleep)
        first = next(awake, None)
        if first is None or not _is_long(first) or len(self._long) < MOST_LONG_AT_ONCE:
            return first
        return next((job for job in (first, *awake) if job in self._long), None)

    def _run_slice(self, caller: Account, job: _Job) -> None:
        jobs, started = self._waiting[caller], time.perf_counter()
        if _is_long(job):
            self._long.add(job)
        is_later = job.holds_much and job.seconds > 0
        self._running, self.caller, self._slice_began = job, caller, started
        self._slice_ends = started + (_LATER_SLICE if is_later else SLICE)
        self.interrupt_after(_LATER_SLICE if is_later else 1.25 * SLICE)
        is_over = self._go_on_with(job)
        self.interrupt_after(0)
        self._running = None
        seconds = time.perf_counter() - started
        job.seconds += seconds
        if is_over:
            self._long.discard(job)
            jobs.remove(job)
            if not jobs:
                del self._waiting[caller]
        self.charge(caller, seconds)

    def _go_on_with(self, job: _Job) -> bool:
        """Returns whether the job is over."""
        if job.worker is None:
            if job.done.cancelled():
                return True
            job.worker = self._idle_workers.pop() if self._idle_workers else greenlet(_work)
        if not job.worker.switch(job):
            return False
        # Making a worker costs as much as a small job does.
        if len(self._idle_workers) < _MOST_BEGUN_FOR_A_CALLER:
            self._idle_workers.append(job.worker)
        return True

    def charge(self, caller: Account, seconds: float) -> None:
        accounts = _accounts_of(caller)
        self._newcomers_standing = max(
            self._newcomers_standing + seconds * _NEWCOMERS_SHARE,
            self._had[accounts[0]] - _HEAD_START,
        )
        # Work that had to wait for its place among the long ones has saved nothing up meanwhile.
        for account in accounts:
            self._had[account] = max(self._had[account], self._newcomers_standing) + seconds
        if len(self._had) > 4 * len(self._waiting) + 1000:
            busy = {account for each in self._waiting for account in _accounts_of(each)}
            self._had = {
                account: had
                for account, had in self._had.items()
                if account in busy or had > self._newcomers_standing
            }


def _accounts_of(caller: Account) -> tuple[Account, ...]:
    """Returns the accounts that a caller's time is counted on, the widest first."""
    return (caller.shared, caller) if isinstance(caller, SubAccount) else (caller,)


def _is_long(job: _Job) -> bool:
    return job.holds_much and job.seconds > _LONG


def _work(job: _Job) -> None:
    """Runs a worker, which does one job after another."""
    while True:
        _finish(job)
        del job  # An idle worker must not keep its last answer in memory.
        job = _back_to_the_loop(is_over=True)


def _finish(job: _Job) -> None:
    try:
        result = job.work()
    except (Exception, asyncio.CancelledError) as error:
        # A future cannot hold these two, and an error that escaped here would stop all serving.
        is_special = isinstance(error, StopIteration | asyncio.CancelledError)
        if not job.done.cancelled():
            job.done.set_exception(RuntimeError(type(error).__name__) if is_special else error)
    else:
        if not job.done.cancelled():
            job.done.set_result(result)


def _back_to_the_loop(*, is_over: bool = False) -> Any:
    loop = getcurrent().parent
    assert loop is not None
    return loop.switch(is_over)
