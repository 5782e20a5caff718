"""`atua serve` on a slow disk, where each sync takes 5 ms."""

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from atua_api.local import folder
from tools.bench import neighbours, throughput
from tools.bench.rig import (
    ATUA,
    SECRET,
    STONE,
    Figure,
    Rig,
    ratio,
    serving,
    side_by_side,
    undisturbed,
)


def measure(scratch: Path) -> Iterator[Figure]:
    data, library = scratch / "syncs", scratch / "slow_sync.so"
    source = Path(__file__).with_name("slow_sync.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
    throughput.install_driver()
    data.mkdir()
    (data / "secret").write_bytes(SECRET)
    rig = Rig(folder.open_table(data))
    bystander = rig.started(STONE, 9)
    command = ["env", f"LD_PRELOAD={library}", *ATUA, "serve", "--data", str(data), "--port", "{}"]
    with serving(command) as (port, _):
        drive = partial(throughput.drive, port, [rig.key])

        def wait() -> float:
            return median(neighbours.waits(port, bystander, 1))

        def wait_beside_a_busy_match() -> float:
            driver = throughput.driver(port, [rig.key], "actions")
            with subprocess.Popen(driver, stdout=subprocess.DEVNULL) as busy:
                wait()  # The driver is starting.
                seconds = wait()
                if busy.poll() is not None:
                    raise RuntimeError("The match was not busy for long enough.")
                busy.terminate()
            return seconds

        one, many = side_by_side(3, partial(drive, "actions"), partial(drive, "many"))
        idle, beside = side_by_side(
            15, partial(undisturbed, wait), partial(undisturbed, wait_beside_a_busy_match)
        )
    yield Figure("Slow syncs: actions of one match", one, "/s", "")
    detail = f"{many:.0f} a second against {one:.0f}"
    yield Figure("Slow syncs: 16 busy matches, against one", many / one, "x", detail)
    yield ratio("Slow syncs: a bystander beside one busy match", beside, idle)
