"""The jobs that are waiting under `atua serve`, which several threads share."""

import math
import threading
import time
from collections import deque

from atua_api.service.jobs import Job

PAUSE_AFTER_FAILURE = 5
_WORKERS_PER_LANE = 4


class Lanes:
    """Jobs with the same sort key share a lane: all rounds, or all deliveries to one endpoint."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        # A job is barred while it waits or runs, and for a while after it has failed.
        self._barred_until: dict[Job, float] = {}
        self._waiting: dict[str, deque[Job]] = {}
        self._workers: dict[str, int] = {}

    def add(self, job: Job) -> bool:
        """Queues a job, unless it is barred. Returns whether its lane needs another worker."""
        lane = job.key.sk
        with self._lock:
            if time.monotonic() < self._barred_until.get(job, 0):
                return False
            self._barred_until[job] = math.inf
            self._waiting.setdefault(lane, deque()).append(job)
            needs_worker = self._workers.setdefault(lane, 0) < _WORKERS_PER_LANE
            self._workers[lane] += needs_worker
            return needs_worker

    def next(self, lane: str) -> Job | None:
        """Returns a lane's next job. A worker that is given None must stop."""
        with self._lock:
            if self._waiting[lane]:
                return self._waiting[lane].popleft()
            self._workers[lane] -= 1
            return None

    def finish(self, job: Job, *, has_failed: bool) -> None:
        with self._lock:
            if has_failed:
                self._barred_until[job] = time.monotonic() + PAUSE_AFTER_FAILURE
            else:
                del self._barred_until[job]
