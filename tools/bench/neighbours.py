"""A bystander's wait on `atua serve`, while eight connections repeat each of the worst loads."""

import multiprocessing
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from random import Random, uniform
from statistics import median
from threading import Thread

from atua_api.service import keys
from atua_engine.model import Json
from tools.bench import loads
from tools.bench.callers import Client, Started
from tools.bench.loads import Load
from tools.bench.rig import ATUA, NEVER, STONE, Figure, Rig, rig_in, serving, undisturbed

_CONNECTIONS, _SECONDS, _GIFTS = 8, 3, 20_000
_BYSTANDERS_PAUSE = 0.005
_ENDLESS = '"Endless"\ndef start(game):\n    while True:\n        pass\n'


def measure(scratch: Path) -> Iterator[Figure]:
    data = scratch / "neighbours"
    rig = rig_in(data)
    bystander, every_load = rig.started(STONE, 9), _loads(rig)
    with serving([*ATUA, "serve", "--data", str(data), "--port", "{}"]) as (port, process_id):
        for name, each in every_load.items():
            yield undisturbed(partial(_beside, name, each, port, process_id, bystander))
        status = Path(f"/proc/{process_id}/status").read_text()
    peak = int(status.partition("VmHWM:")[2].split()[0]) / 1024
    yield Figure("Peak memory of the server under those loads", peak, "MB", "")


def _beside(
    name: str, load: Sequence[Load], port: int, process_id: int, bystander: Started
) -> Figure:
    usual = median(waits(port, bystander, 1))
    loading = multiprocessing.get_context("fork").Process(target=_run, args=[load, port])
    loading.start()
    time.sleep(0.3)
    before = _cpu_seconds(process_id)
    loaded = waits(port, bystander, _SECONDS)
    busy = (_cpu_seconds(process_id) - before) / _SECONDS
    loading.terminate()
    loading.join()
    time.sleep(1)  # What has begun is finished, though nobody waits for it.
    detail = (
        f"{median(loaded) * 1000:.2f} ms against {usual * 1000:.2f} ms,"
        f" and {max(loaded) * 1000:.0f} ms at worst, with the server {busy:.0%} busy"
    )
    return Figure(f"A bystander beside {name}", median(loaded) / usual, "x", detail)


def _cpu_seconds(process_id: int) -> float:
    in_user_mode, in_the_kernel = Path(f"/proc/{process_id}/stat").read_text().split()[13:15]
    return (int(in_user_mode) + int(in_the_kernel)) / os.sysconf("SC_CLK_TCK")


def waits(
    port: int, match: Started, seconds: float, counts: Callable[[], bool] = lambda: True
) -> list[float]:
    """Asks for a player's view every few milliseconds, and returns how long the answers took.

    A request is made only while `counts` returns True.
    """
    taken, until = [], time.monotonic() + seconds
    headers = {"Authorization": f"Bearer {match.tokens['p1']}"}
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.connect()
        while time.monotonic() < until:
            time.sleep(
                uniform(0, 2 * _BYSTANDERS_PAUSE)
            )  # A steady beat would fall in with the load's.
            if not counts():
                continue
            started = time.perf_counter()
            connection.request("GET", match.path, None, headers)
            answer = connection.getresponse()
            answer.read()
            taken.append(time.perf_counter() - started)
            if answer.status != 200:
                raise RuntimeError(f"The bystander was answered {answer.status}.")
    return taken


def _run(each: Sequence[Load], port: int) -> None:
    os.nice(5)  # The bystander's own client must not wait for a core.
    until = time.monotonic() + _SECONDS + 1
    threads = [
        Thread(target=loads.repeat, args=[each[number % len(each)], port, until])
        for number in range(_CONNECTIONS)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def _loads(rig: Rig) -> dict[str, Sequence[Load]]:
    """Each load in as many variants as there are credentials for it."""
    client = Client()
    publishable = keys.create(rig.runtime.store, "bench", Random(1), rig.now, daily_limit=2)
    busy, party = (
        _season_of_gifts(client, rig.key),
        rig.started(NEVER, 50, settings={"order": "listed"}),
    )
    for round, token in enumerate(party.tokens.values(), start=1):
        client.call("POST", f"{party.path}/actions", token, {"type": "skip", "round": round})
    sealed = client.call("POST", "/v1/matches", publishable, {"game": "sealed-orders"}, 201)
    sealed_path = f"/v1/matches/{sealed['match']['id']}"
    writers = [
        client.call("POST", f"{sealed_path}/players", sealed["host_token"], {"name": f"W{n}"}, 201)
        for n in range(_CONNECTIONS)
    ]
    client.call("POST", f"{sealed_path}/start", sealed["host_token"])
    odd = client.call("POST", "/v1/seasons", publishable, {"name": "Long names"}, 201)
    odd_path = f"/v1/seasons/{odd['season']['id']}"
    for number in range(50):
        name = {"name": "\ufdfa" * 38 + f"{number:02}"}
        client.call("POST", f"{odd_path}/members", odd["host_token"], name, 201)

    def reads(path: str, *tokens: str) -> list[Load]:
        url = f"/v1/seasons/{busy['season']['id']}{path}"
        return [loads.requests("GET", lambda _: url, token, lambda _: None) for token in tokens]

    def posts(path: str, token: str, body: Json) -> Load:
        return loads.requests("POST", lambda _: path, token, lambda _: body)

    def follows(*, new_sockets: bool, **more: str) -> list[Load]:
        wanted = {"type": "follow", "id": party.path.rpartition("/")[2], **more}
        return [
            loads.messages(wanted | {"credential": token}, new_sockets=new_sockets)
            for token in party.tokens.values()
        ]

    givers, third = [member["token"] for member in busy["members"][:2]], busy["members"][2]["token"]
    text = {"type": "submit", "round": 1, "text": "🙂" * 2000}
    lines = "".join(f"{chr(65 + n % 26)}{chr(65 + n // 26 % 26)},\n" for n in range(12_500))
    table = {"type": "update", "round": 1, "table": f'Name,Message\nW1,"{lines}"'}

    endless = {"game": "sealed-orders", "settings": {"file": _ENDLESS}}
    uploaders = [
        keys.create(rig.runtime.store, f"u{n}", Random(2 + n), rig.now) for n in range(_CONNECTIONS)
    ]

    def padded(number: int) -> dict[str, str]:
        return {"Atua-Player": "p1" + "".join(("%20", "%09")[int(bit)] for bit in f"{number:b}")}

    return {
        "empty frames": [loads.frames(loads.UNFINISHED_TEXT, loads.EMPTY_CONTINUATION)],
        "pings that are never read": [loads.frames(b"", loads.PING)],
        "reads past 20,000 gifts": reads("/events", busy["spectator_token"])
        + reads("/ledger?limit=1", third),
        "follows from the start": follows(new_sockets=False, after=""),
        "matches past the daily limit": [
            posts(f"{odd_path}/matches", odd["host_token"], {"game": NEVER})
        ],
        "large ledgers as CSV": reads("/ledger.csv", busy["host_token"], rig.key, *givers),
        "texts that are replaced": [
            posts(f"{sealed_path}/actions", w["token"], text) for w in writers
        ],
        "a quoted cell of 12,500 lines": [
            posts(f"{sealed_path}/host-actions", sealed["host_token"], table)
        ],
        "credentials with padded headers": [
            loads.requests(
                "GET", lambda _: f"{party.path}/briefing", rig.key, lambda _: None, padded
            ),
            loads.requests(
                "GET",
                lambda _: f"{sealed_path}/briefing",
                sealed["host_token"],
                lambda _: None,
                padded,
            ),
        ],
        "follows on ever more sockets": follows(new_sockets=True)[:3],
        "game files that never stop": [posts("/v1/matches", key, endless) for key in uploaders],
    }


def _season_of_gifts(client: Client, key: str) -> Json:
    members = [{"name": name, "garnets": 5} for name in ("Ana", "Bo", "Cy")]
    made: Json = client.call("POST", "/v1/seasons", key, {"name": "Gifts", "members": members}, 201)
    path = f"/v1/seasons/{made['season']['id']}"
    for number in range(_GIFTS):
        gift = {"to": f"u{2 - number % 2}", "asset": "garnets", "amount": 1}
        client.call("POST", f"{path}/gifts", made["members"][number % 2]["token"], gift)
    client.call("PATCH", f"{path}/members/u3", key, {"name": "Cyd"})
    return made
