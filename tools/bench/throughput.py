"""Actions a second and the time to push, on `atua serve` and boardgame.io, from one Node client."""

import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from tools.bench.rig import ATUA, Figure, ratio, serving, side_by_side

_RIVAL = Path(__file__).with_name("rival")


def measure(scratch: Path) -> Iterator[Figure]:
    subprocess.run(["npm", "ci", "--silent", "--no-audit", "--no-fund"], cwd=_RIVAL, check=True)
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
        plain, followed, disk, memory, our_push, their_push = side_by_side(
            7,
            *(partial(ours, "actions"), partial(ours, "followed")),
            *(partial(on_disk, "actions"), partial(in_memory, "actions")),
            *(partial(ours, "push"), partial(on_disk, "push")),
        )
    for name, mine, theirs in (
        ("Actions, against boardgame.io on disk", plain, disk),
        ("Actions, against boardgame.io in memory", plain, memory),
        ("Actions while all follow, against it on disk", followed, disk),
    ):
        yield Figure(name, mine / theirs, "x", f"{mine:.0f} a second against {theirs:.0f}")
    yield ratio("A result to 20 followers, against it on disk", our_push, their_push)


@contextmanager
def _serving(command: list[str], *key: str) -> Iterator[Callable[[str], float]]:
    def drive(measure: str) -> float:
        driver = ["node", "drive.js", measure, str(port), *key]
        return float(subprocess.check_output(driver, cwd=_RIVAL, timeout=120))

    with serving(command, _RIVAL) as (port, _):
        yield drive
