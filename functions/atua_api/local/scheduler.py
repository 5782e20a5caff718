"""What EventBridge and SQS do on AWS: sweep on a timer, and hand each job to the worker."""

import json
import threading
import time
from collections.abc import Sequence
from concurrent.futures import CancelledError

from atua_api.handlers import queue, sweep
from atua_api.local.gateway import LocalContext
from atua_api.local.lanes import PAUSE_AFTER_FAILURE, Lanes
from atua_api.local.sockets import LocalBoard
from atua_api.local.turns import SCHEDULE, SubAccount, Turns
from atua_api.service.jobs import Deliver, Job
from atua_api.service.runtime import Runtime
from atua_api.store.sqlite import SqliteTable
from atua_api.telemetry import log_failure

TICK = 0.25
_TIDY_EVERY = 60


class LocalQueue:
    """Runs jobs on threads. Each lane has its own, so none can hold up another.

    Nothing here needs to survive a crash, because an item stays due until its work is done.
    """

    def __init__(self) -> None:
        self._lanes = Lanes()
        self.turns: Turns | None = None

    def send(self, jobs: Sequence[Job], delay: int = 0, *, slow: bool = False) -> None:
        if delay:  # The sweep will find these in time.
            return
        for job in jobs:
            if self._lanes.add(job):
                threading.Thread(target=self._work, args=[job.key.sk], daemon=True).start()

    def _work(self, lane: str) -> None:
        while job := self._lanes.next(lane):
            self._lanes.finish(job, has_failed=not self._succeeds(job))

    def _succeeds(self, job: Job) -> bool:
        record = {"messageId": job.key.pk, "body": json.dumps(job.key)}

        def work() -> bool:
            report = queue.slow_handler({"Records": [record]}, LocalContext())
            return not report["batchItemFailures"]

        if self.turns is None or isinstance(job, Deliver):  # A delivery waits for the network.
            return work()
        try:
            return self.turns.take_from_a_thread(SubAccount(SCHEDULE, job.key), work)
        except (RuntimeError, CancelledError):  # The server is stopping.
            return False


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
            stop.wait(PAUSE_AFTER_FAILURE)
