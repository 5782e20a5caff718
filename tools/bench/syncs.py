"""`atua serve` on a slow disk, where each sync takes 5 ms."""

import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from tools.bench import neighbours, throughput
from tools.bench.callers import Started
from tools.bench.rig import (
    ATUA,
    STONE,
    Figure,
    ratio,
    rig_in,
    serving,
    side_by_side,
    undisturbed,
)


class _Server(NamedTuple):
    port: int
    key: str
    bystander: Started


def measure(scratch: Path) -> Iterator[Figure]:
    library = scratch / "slow_sync.so"
    source = Path(__file__).with_name("slow_sync.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
    throughput.install_driver()
    with (
        _slow_server(scratch / "syncs", library) as ours,
        _slow_server(scratch / "syncs-elsewhere", library) as another,
    ):
        drive = partial(throughput.drive, ours.port, [ours.key])

        def wait() -> float:
            return median(neighbours.waits(ours.port, ours.bystander, 1))

        def wait_beside_a_busy_match(on: _Server) -> float:
            driver = throughput.driver(on.port, [on.key], "actions")
            with subprocess.Popen(driver, stdout=subprocess.DEVNULL) as busy:
                wait()  # The driver is starting.
                seconds = wait()
                if busy.poll() is not None:
                    raise RuntimeError("The match was not busy for long enough.")
                busy.terminate()
            return seconds

        one, many = side_by_side(3, partial(drive, "actions"), partial(drive, "many"))
        # A busy match on another server shows what any busy program does to this machine.
        busy = (partial(wait_beside_a_busy_match, each) for each in (ours, another))
        waits: list[Callable[[], float]] = [wait, *busy]
        idle, beside, elsewhere = side_by_side(15, *(partial(undisturbed, w) for w in waits))
    yield Figure("Slow syncs: actions of one match", one, "/s", "")
    detail = f"{many:.0f} a second against {one:.0f}"
    yield Figure("Slow syncs: 16 busy matches, against one", many / one, "x", detail)
    yield ratio("Slow syncs: a bystander beside one busy match", beside, idle)
    yield ratio("The same, against that match on another server", beside, elsewhere)


@contextmanager
def _slow_server(data: Path, library: Path) -> Iterator[_Server]:
    rig = rig_in(data)
    bystander = rig.started(STONE, 9)
    command = ["env", f"LD_PRELOAD={library}", *ATUA, "serve", "--data", str(data), "--port", "{}"]
    with serving(command) as (port, _):
        yield _Server(port, rig.key, bystander)
