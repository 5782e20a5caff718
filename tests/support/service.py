"""The real handlers in this process."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from random import Random, SystemRandom
from threading import Barrier, Lock

from atua_api import bootstrap
from atua_api.handlers import http, queue, sweep
from atua_api.local import gateway
from atua_api.service import keys
from atua_api.service.runtime import Runtime
from atua_api.service.vault import Vault
from atua_api.store.retries import Timer
from atua_api.store.sqlite import SqliteTable
from atua_api.store.store import Store
from atua_api.store.table import Key, Put
from atua_engine.testing.referee import START
from tests.support.client import Client
from tests.support.tables import Watched

HEARTBEAT = Key("heartbeat", "heartbeat")
CONTEXT = gateway.LocalContext()


class Clock:
    """While it moves, the service counts as up, unless the time passes by `sleep`."""

    def __init__(self, stay_up):
        self._now, self._stay_up = START, stay_up

    def __call__(self):
        return self._now

    @property
    def now(self):
        return self._now

    @now.setter
    def now(self, now):
        self._now = now
        self._stay_up(now)

    def advance(self, **time):
        self.now += timedelta(**time)

    def sleep(self, **time):
        self._now += timedelta(**time)


class Stopwatch:
    """Time that passes only by sleeping, so that waiting costs a test nothing."""

    seconds = 0.0

    def sleep(self, seconds):
        self.seconds += seconds

    def monotonic(self):
        return self.seconds


class Jobs(list):
    def send(self, jobs, delay=0, slow=False):
        if not delay:
            self.extend(job.key for job in jobs)


class Service(Client):
    address = "192.0.2.1"
    """The address that events say a request came from. Nothing is sent there."""

    def __init__(self, wiring):
        self.wiring, self.runtime = wiring, wiring.runtime
        self.clock = self.runtime.now = Clock(self._stay_up)
        self.table = self.runtime.store.table = Watched(self.runtime.store.table)
        self.key = self.new_key("tests")

    def _stay_up(self, now):
        """What the sweeps that a test leaves out would have done to the heartbeat."""
        if item := self.table.table.get(HEARTBEAT):
            body = json.dumps(json.loads(item.body) | {"at": now.isoformat()})
            self.table.table.transact([Put(item._replace(body=body))])

    def new_key(self, owner, daily_limit=None):
        return keys.create(self.runtime.store, owner, SystemRandom(), self.clock(), daily_limit)

    def send(self, method, url, headers, body):
        path, _, query = url.partition("?")
        event = gateway.event(method, path, query, headers, body)
        event["requestContext"]["http"]["sourceIp"] = self.address
        return self.invoke(event)

    def invoke(self, event):
        bootstrap.install(self.wiring)
        answer = http.handler(event, gateway.LocalContext())
        return answer["statusCode"], answer["headers"], answer["body"]

    def sweep(self):
        bootstrap.install(self.wiring)
        return sweep.handler({}, CONTEXT)["queued"]

    def work(self, job):
        """Whether the worker succeeded."""
        bootstrap.install(self.wiring)
        event = {"Records": [{"messageId": "1", "body": json.dumps(job)}]}
        return not queue.slow_handler(event, CONTEXT)["batchItemFailures"]

    def run_schedule(self):
        """One sweep and all the work that follows. Gives the jobs that failed."""
        self.sweep()
        failed = []
        while self.runtime.queue:
            if not self.work(job := self.runtime.queue.pop(0)):
                failed.append(job)
        return failed

    def dump(self):
        """Every stored item but the API keys and the heartbeat."""
        rows = self.table.table._db.execute("SELECT pk, sk, body FROM items").fetchall()
        return [row for row in rows if row[0] not in ("keys", "heartbeat")]

    def at_once(self, requests):
        """Runs requests as a fleet of Lambdas would: each gives way whenever it waits.

        Only one runs at a time in between, since Powertools keeps its event on a class.
        """
        turn, start = Lock(), Barrier(len(requests))

        @contextmanager
        def giving_way():
            turn.release()
            try:
                yield
            finally:
                turn.acquire()

        def around(name, call):
            with giving_way():
                time.sleep(0.0005)
                return call()

        def run(request):
            start.wait()
            with turn:
                return request()

        store, usual = self.runtime.store, (self.table.around, self.runtime.store.timer)
        self.table.around = around
        store.timer = Timer(sleep=giving_way()(time.sleep))
        try:
            with ThreadPoolExecutor(len(requests)) as pool:
                return list(pool.map(run, requests))
        finally:
            self.table.around, store.timer = usual


def embedded_service(table=None, seed=0, **options):
    stopwatch = Stopwatch()
    store = Store(
        table or SqliteTable(Path(":memory:")), Timer(stopwatch.sleep, stopwatch.monotonic)
    )
    vault = Vault(lambda: b"a secret for tests")
    runtime = Runtime(store, vault, Jobs(), table_announces=False, rng=Random(seed), **options)
    return Service(bootstrap.Wiring(runtime))
