"""The process behind `atua_server`.

It takes a line of JSON for each command, and answers with one.
"""

import json
import logging
import os
import secrets
import sys
import threading
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import TextIO

from atua_api.handlers import queue, sweep
from atua_api.local import server
from atua_api.local.gateway import LocalContext
from atua_api.service import keys
from atua_api.service.jobs import Job
from atua_api.store import items
from atua_api.store.items import Heartbeat
from atua_api.store.retries import Timer
from atua_api.store.store import Store, milliseconds, put
from atua_api.telemetry import logger
from atua_api.testing.table import MotoTable

_TICK = timedelta(milliseconds=1)
_SECONDS_BETWEEN_SWEEPS = 0.02


class Clock:
    """A clock that moves a millisecond with each reading, so that no two moments are equal."""

    def __init__(self) -> None:
        self._now, self._lock = datetime.now(UTC).replace(microsecond=0), threading.Lock()
        self.readings = 0

    def __call__(self) -> datetime:
        with self._lock:
            self._now, self.readings = self._now + _TICK, self.readings + 1
            return self._now

    @property
    def now(self) -> datetime:
        return self._now

    def move_to(self, moment: datetime) -> None:
        with self._lock:
            self._now = max(self._now, moment)


class World:
    def __init__(self) -> None:
        self.clock, self.table, self.jobs = Clock(), MotoTable(), list[Job]()
        self.lock, self.key = threading.Lock(), ""
        self._failed: set[Job] = set()
        store = Store(self.table, Timer())
        self.runtime = server.wire(store, secrets.token_bytes(), allow_private_webhooks=True)
        self.runtime.now, self.runtime.queue = self.clock, self

    def send(self, jobs: Sequence[Job], delay: int = 0, *, slow: bool = False) -> None:
        if not delay:  # A sweep finds the others when they are due.
            self.jobs += jobs

    def reset(self) -> None:
        self.table.empty()
        self.key = keys.create(self.runtime.store, "tests", self.runtime.rng, self.clock())

    def advance(self, duration: timedelta) -> None:
        """Moves the clock on, and does each job when it falls due, as a running service would."""
        start, readings = self.clock.now, self.clock.readings
        self._failed.clear()
        while True:
            self.work()
            end = start + duration + (self.clock.readings - readings) * _TICK
            due = self.table.next_due(after=milliseconds(self.clock.now) or 0)
            moment = min(end, datetime.fromtimestamp(due / 1000, UTC)) if due else end
            self.runtime.store.write([put(items.HEARTBEAT, Heartbeat(at=moment))])
            self.clock.move_to(moment)
            if moment == end:
                return self.work()

    def work(self) -> None:
        """Runs the sweep and workers until nothing is due. A failed job waits for `advance`."""
        while self.jobs or self.table.has_due(milliseconds(self.clock.now) or 0, self._failed_keys):
            if not self.jobs:
                sweep.handler({}, LocalContext())
            while self.jobs:
                job = self.jobs.pop(0)
                event = {"Records": [{"messageId": "1", "body": json.dumps(job.key)}]}
                if (
                    job not in self._failed
                    and queue.slow_handler(event, LocalContext())["batchItemFailures"]
                ):
                    self._failed.add(job)

    @property
    def _failed_keys(self) -> set[object]:
        return {job.key for job in self._failed}

    def keep_working(self, stop: threading.Event) -> None:
        while not stop.wait(_SECONDS_BETWEEN_SWEEPS):
            with self.lock:
                self.work()


def obey(world: World, url: str, answers: TextIO) -> None:
    try:
        for line in sys.stdin:
            command = json.loads(line)
            with world.lock:
                if "advance" in command:
                    world.advance(timedelta(seconds=command["advance"]))
                else:
                    world.reset()
            answer = {"url": url, "key": world.key, "now": world.clock.now.isoformat()}
            print(json.dumps(answer), file=answers, flush=True)
    except Exception:
        logging.exception("The test server has failed.")
    os._exit(0)  # The tests are over.


def main() -> None:
    # The log goes to standard output, which is needed for the answers.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    logger.setLevel(logging.ERROR)
    world, listener = World(), server.listen("127.0.0.1", 0)
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    threading.Thread(target=obey, args=[world, url, answers], daemon=True).start()
    server.serve(world.runtime, listener, lambda _, __, stop: world.keep_working(stop))


if __name__ == "__main__":
    main()
