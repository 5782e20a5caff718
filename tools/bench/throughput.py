"""Actions a second and the time to push, on `atua serve` and boardgame.io, from one Node client."""

import sqlite3
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from timeit import timeit

from tools.bench.rig import ATUA, Figure, ratio, serving, side_by_side, undisturbed

_RIVAL = Path(__file__).with_name("rival")


def measure(scratch: Path) -> Iterator[Figure]:
    install_driver()
    atua, data = ATUA, ["--data", str(scratch / "served")]
    key = subprocess.check_output(
        [*atua, "keys", "create", "--name", "bench", *data], text=True, stderr=subprocess.DEVNULL
    )
    with ExitStack() as servers:
        ours, on_disk, in_memory = (
            servers.enter_context(_serving([*atua, "serve", *data, "--port", "{}"], key.strip())),
            servers.enter_context(_serving(["node", "server.js", "{}", str(scratch / "flat")])),
            servers.enter_context(_serving(["node", "server.js", "{}"])),
        )
        plain, followed, disk, memory, our_push, their_push, push_to_50, commit = side_by_side(
            7,
            *(partial(ours, "actions"), partial(ours, "followed")),
            *(partial(on_disk, "actions"), partial(in_memory, "actions")),
            *(partial(ours, "push20"), partial(on_disk, "push20"), partial(ours, "push50")),
            partial(_bare_commit, scratch / "bare.sqlite"),
        )
        our_many, their_many = side_by_side(5, partial(ours, "many"), partial(on_disk, "many"))
    for name, mine, theirs in (
        ("16 busy matches, against boardgame.io on disk", our_many, their_many),
        ("Actions, against boardgame.io on disk", plain, disk),
        ("Actions, against boardgame.io in memory", plain, memory),
        ("Actions while all follow, against it on disk", followed, disk),
    ):
        yield Figure(name, mine / theirs, "x", f"{mine:.0f} a second against {theirs:.0f}")
    yield Figure("A bare synced commit on this disk", commit * 1000, "ms", "only Atua syncs")
    yield ratio("A result to 20 followers, against it on disk", our_push, their_push)
    yield ratio("A result to 50 followers, against our 20", push_to_50, our_push)


def _bare_commit(path: Path) -> float:
    """Returns the seconds that SQLite takes to commit one small row and sync it."""
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
            " CREATE TABLE IF NOT EXISTS rows (body)"
        )
        return timeit(lambda: database.execute("INSERT INTO rows VALUES (1)"), number=270) / 270


@contextmanager
def _serving(command: list[str], *key: str) -> Iterator[Callable[[str], float]]:
    with serving(command, _RIVAL) as (port, _):
        yield partial(drive, port, key)


def install_driver() -> None:
    subprocess.run(["npm", "ci", "--silent", "--no-audit", "--no-fund"], cwd=_RIVAL, check=True)


def driver(port: int, key: Sequence[str], measure: str) -> list[str]:
    return ["node", str(_RIVAL / "drive.js"), measure, str(port), *key]


def drive(port: int, key: Sequence[str], measure: str) -> float:
    command = driver(port, key, measure)
    return float(undisturbed(partial(subprocess.check_output, command, timeout=120)))
