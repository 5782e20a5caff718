"""What EventBridge and SQS do on AWS: sweep on a timer, and hand each job to the worker."""

import json
import math
import threading
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import CancelledError

from atua_api.handlers import queue, sweep
from atua_api.local.gateway import LocalContext
from atua_api.local.sockets import LocalBoard
from atua_api.local.turns import SubAccount, Turns
from atua_api.service.jobs import Deliver, Job
from atua_api.service.runtime import Runtime
from atua_api.store.sqlite import SqliteTable
from atua_api.telemetry import log_failure

TICK = 0.25
_TIDY_EVERY = 60
_PAUSE_AFTER_FAILURE = 5
_WORKERS_PER_LANE = 4


class LocalQueue:
    """Jobs with the same sort key share a lane: all rounds, or all deliveries to one endpoint.

    Each lane has its own threads, so none can hold up another. Nothing here needs to survive a
    crash, because an item stays due until its work is done.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        # A job is barred while it waits or runs, and for a while after it has failed.
        self._barred_until: dict[Job, float] = {}
        self._waiting: dict[str, deque[Job]] = {}
        self._workers: dict[str, int] = {}
        self.turns: Turns | None = None

    def send(self, jobs: Sequence[Job], delay: int = 0, *, slow: bool = False) -> None:
        if delay:  # The sweep will find these in time.
            return
        with self._lock:
            for job in jobs:
                if time.monotonic() < self._barred_until.get(job, 0):
                    continue
                self._barred_until[job] = math.inf
                self._waiting.setdefault(job.key.sk, deque()).append(job)
                if self._workers.setdefault(job.key.sk, 0) < _WORKERS_PER_LANE:
                    self._workers[job.key.sk] += 1
                    threading.Thread(target=self._work, args=[job.key.sk], daemon=True).start()

    def _work(self, lane: str) -> None:
        while job := self._next(lane):
            failed = not self._succeeds(job)
            with self._lock:
                if failed:
                    self._barred_until[job] = time.monotonic() + _PAUSE_AFTER_FAILURE
                else:
                    del self._barred_until[job]

    def _succeeds(self, job: Job) -> bool:
        record = {"messageId": job.key.pk, "body": json.dumps(job.key)}

        def work() -> bool:
            report = queue.slow_handler({"Records": [record]}, LocalContext())
            return not report["batchItemFailures"]

        if self.turns is None or isinstance(job, Deliver):  # A delivery waits for the network.
            return work()
        try:
            return self.turns.take_from_a_thread(SubAccount("schedule", job.key), work)
        except (RuntimeError, CancelledError):  # The server is stopping.
            return False

    def _next(self, lane: str) -> Job | None:
        with self._lock:
            if self._waiting[lane]:
                return self._waiting[lane].popleft()
            self._workers[lane] -= 1
            return None


def run_schedule(runtime: Runtime, board: LocalBoard, stop: threading.Event) -> None:
    table, tidied = runtime.store.table, time.monotonic()
    # A sweep of DynamoDB is paid for, query by query.
    while not stop.wait(TICK if isinstance(table, SqliteTable) else 1):
        try:
            board.look_for_other_writers()
            sweep.handler({}, LocalContext())
            if isinstance(table, SqliteTable):
                table.scrub()
            if isinstance(table, SqliteTable) and time.monotonic() - tidied > _TIDY_EVERY:
                tidied = time.monotonic()
                table.drop_expired(int(runtime.now().timestamp()))
        except Exception as error:
            log_failure("schedule failed", error)
            stop.wait(_PAUSE_AFTER_FAILURE)
