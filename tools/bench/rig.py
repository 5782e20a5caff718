"""What the measurements share."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from statistics import median
from typing import Any, TypeVar

from atua_api import bootstrap
from atua_api.local import gateway
from atua_api.local.folder import open_table
from atua_api.service import keys
from atua_api.service.jobs import Job
from atua_api.service.runtime import Runtime
from atua_api.service.vault import Vault
from atua_api.store import items
from atua_api.store.items import Heartbeat
from atua_api.store.matches import MatchHead
from atua_api.store.retries import Timer
from atua_api.store.store import Store, put
from atua_api.store.table import Table
from atua_api.telemetry import logger
from atua_engine.model import Json
from tools.bench.callers import Client, Started

T = TypeVar("T")

STONE, NEVER = "romancing-the-stone", "i-never"
SECRET = b"for the benchmark"
ATUA = [sys.executable, "-m", "atua_api.cli"]
ORDERS = {
    "type": "submit_orders",
    "round": 1,
    "orders": [{"type": "destroy_rival", "target": "p2", "prefer": "desirable"}],
}
_MOST_STOLEN, _SECONDS_TO_WAIT_FOR_QUIET = 0.02, 300


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    detail: str

    def __str__(self) -> str:
        return f"{self.name:<52}{self.value:>7.2f} {self.unit:<6}{self.detail}"


def side_by_side(times: int, *measures: Callable[[], float]) -> list[float]:
    """The median of each. They take turns, so that the machine's moods fall on all alike."""
    rounds = [[measure() for measure in measures] for _ in range(times)]
    return [median(column) for column in zip(*rounds, strict=True)]


def undisturbed(measure: Callable[[], T]) -> T:
    """Measures again for as long as a virtual machine's host takes its cores away meanwhile.

    A core that wakes late adds milliseconds to every answer, for minutes on end. Only Linux's count
    of that stolen time decides whether a result is kept, and never the result itself.
    """
    gives_up_at = time.monotonic() + _SECONDS_TO_WAIT_FOR_QUIET
    while (began := time.monotonic()) < gives_up_at:
        stolen_before, result = _stolen_seconds(), measure()
        if _stolen_seconds() - stolen_before <= _MOST_STOLEN * (time.monotonic() - began):
            return result
    raise RuntimeError("This machine's host is too busy for a measurement. Try again later.")


def _stolen_seconds() -> float:
    return int(Path("/proc/stat").read_text().split()[8]) / os.sysconf("SC_CLK_TCK")


def ratio(name: str, ours: float, theirs: float) -> Figure:
    detail = f"{ours * 1000:.2f} ms against {theirs * 1000:.2f} ms"
    return Figure(name, ours / theirs, "x", detail)


class Rig:
    """The handlers in this process, wired as on Lambda but for the table and the queue."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.now = datetime.now(UTC)
        self.jobs: list[Job] = []
        self.runtime = Runtime(
            Store(table, Timer()), Vault(lambda: SECRET), self, True, now=lambda: self.now
        )
        self.key = keys.create(self.runtime.store, "bench", Random(0), self.now)
        self.wiring = bootstrap.Wiring(self.runtime)
        self.install()

    def install(self) -> None:
        bootstrap.install(self.wiring)

    def send(self, jobs: Any, delay: int = 0, *, slow: bool = False) -> None:
        self.jobs += jobs

    def pass_time(self, time: timedelta) -> None:
        """With the schedule alive throughout, so that it is no outage."""
        self.now += time
        self.table.transact([put(items.HEARTBEAT, Heartbeat(at=self.now))])

    def head(self, match: Started) -> MatchHead:
        head = self.runtime.streams.load(match.host("GET")["id"])
        assert isinstance(head, MatchHead)
        return head

    def started(self, game: str, players: int, **options: Any) -> Started:
        return Started(Client(), self.key, game, players, **options)


def rig_in(data: Path) -> Rig:
    """Makes a data folder that `atua serve` can open, and returns a rig that fills it."""
    data.mkdir()
    (data / "secret").write_bytes(SECRET)
    return Rig(open_table(data))


def request(method: str, url: str, token: str, body: bytes = b"") -> Json:
    path, _, query = url.partition("?")
    headers = {"authorization": f"Bearer {token}", "idempotency-key": "k" * 32}
    return gateway.event(method, path, query, headers, body)


@contextmanager
def serving(command: list[str], folder: Path | None = None) -> Iterator[tuple[int, int]]:
    """Runs a server with a free port in place of "{}". Gives that port, and its process's id."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [str(port) if part == "{}" else part for part in command]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as server:
        try:
            for _ in range(200):
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield port, server.pid
        finally:
            server.terminate()


def discard_logs() -> None:
    """They are still formatted and written, as that is part of the work."""
    os.environ["POWERTOOLS_METRICS_DISABLED"] = "true"
    handler: Any = logger.registered_handler
    handler.setStream(open(os.devnull, "w"))  # noqa: SIM115, PTH123
