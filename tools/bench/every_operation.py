"""A bystander's wait on `atua serve` beside each operation of the contract, at its largest.

Nothing here lists the operations, so a new route is measured by itself. Each is tried on every
stream of `largest`, with every body that a form, the contract or that module offers. The request
that succeeds and takes longest is then repeated, and the store is put back after each time.
"""

import json
import multiprocessing
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from itertools import product
from pathlib import Path
from random import Random
from statistics import median
from typing import Any, NamedTuple

from atua_api.delivery import fan_out
from atua_api.http.routes import OPERATIONS
from atua_api.operations.declaring import PARAMETER, Operation
from atua_api.service.visits import Who
from atua_api.store.table import Delete
from atua_engine.bots import fill_in
from atua_engine.model import Json, StreamId
from tools import contract
from tools.bench import largest, neighbours
from tools.bench.callers import Client, Started, in_process
from tools.bench.largest import Stream, filled_to_the_limit
from tools.bench.rig import ATUA, STONE, Figure, Rig, rig_in, serving, undisturbed

_SAMPLES, _MOST_SECONDS = 100, 4
_QUERIES = {
    "get_first_deadline": "at=20:00&time_zone=Europe/Paris",
    "get_invitation_qr": "page=https://example.com/" + "a" * 480,
}


class Request(NamedTuple):
    method: str
    url: str
    headers: dict[str, str]
    body: bytes


def measure(scratch: Path) -> Iterator[Figure]:
    data = scratch / "every-operation"
    examples = {name: example.body for name, example in contract.record().items()}
    rig = rig_in(data)
    rig.runtime.allow_private_webhooks = True
    bystander, streams = rig.started(STONE, 9), _streams(rig)
    store, heaviest = _Restorable(data), {}
    for operation in (each for each in OPERATIONS if each.documented):
        candidates = list(_requests(operation, streams, examples.get(operation.name)))
        heaviest[operation.name] = request = _slowest(operation, candidates, store)
        if operation.has_dry_run:
            heaviest[f"{operation.name}, as a dry run"] = request._replace(
                url=f"{request.url}dry_run=true"
            )
    command = [*ATUA, "serve", "--allow-private-webhooks", "--data", str(data), "--port", "{}"]
    with _on_a_core_of_its_own(command) as port:
        idle, loaded = list[float](), {}
        for name, request in heaviest.items():
            idle += undisturbed(partial(neighbours.waits, port, bystander, 0.3))
            loaded[name] = undisturbed(partial(_beside, name, request, port, bystander, store))
    usual = median(idle)
    yield Figure("A bystander on the idle server", usual * 1000, "ms", "")
    figures = (
        Figure(f"A bystander beside {name}", wait / usual, "x", detail)
        for name, (wait, detail) in loaded.items()
    )
    yield from sorted(figures, key=lambda figure: -figure.value)


@contextmanager
def _on_a_core_of_its_own(command: list[str]) -> Iterator[int]:
    """Runs a server on one core and its clients on the others, and yields its port.

    Left to place them itself, Linux now and then adds some milliseconds to a whole measurement.
    """
    own, *others = cores = sorted(os.sched_getaffinity(0))
    with serving(["taskset", "--cpu-list", str(own), *command]) as (port, _):
        os.sched_setaffinity(0, others or cores)
        try:
            yield port
        finally:
            os.sched_setaffinity(0, cores)


def _streams(rig: Rig) -> list[Stream]:
    """Makes the largest streams, and a webhook and an inbox that has all their events waiting."""
    client = Client()
    client.call("PUT", "/v1/inboxes/bench", rig.key, {"scope": "all"})
    streams = list(largest.streams(client, rig.key))
    for stream in streams:
        fan_out.wake(rig.runtime, StreamId(stream.path.rpartition("/")[2]))
    for push_delivery in rig.jobs:
        rig.table.transact([Delete(push_delivery.key)])
    webhook = {"url": f"{largest.NOWHERE}/{'a' * 400}"}
    ids = {"name": "bench", "game": largest.SEALED}
    ids["webhook_id"] = client.call("POST", "/v1/webhooks", rig.key, webhook, 201)["id"]
    page = client.call("GET", "/v1/inboxes/bench/events?limit=200", rig.key)["data"]
    through = {event.get("match_id") or event["season_id"]: event["id"] for event in page}
    for stream in streams:
        stream.ids |= ids
        stream.bodies |= {"create_webhook": [webhook], "acknowledge_inbox": [{"through": through}]}
    return streams


def _requests(operation: Operation, streams: list[Stream], example: Any) -> Iterator[Request]:
    names, query = PARAMETER.findall(operation.path), operation.parameters.get("query")
    has_limit = query is not None and "limit" in query.model_fields
    asked = _QUERIES.get(operation.name, "limit=200" if has_limit else "")
    for stream in (each for each in streams if set(names) <= set(each.ids)):
        bearer = {Who.PLAYER: stream.tokens[0], Who.CLAIMANT: stream.ids["claim_secret"]}.get(
            operation.who, stream.key
        )
        bodies = [*stream.bodies.get(operation.name, ()), *_from_forms(operation, stream, bearer)]
        for body, member in product(
            [*bodies, example], {"u2", "u3"} if "member_id" in names else [""]
        ):
            url = operation.path.format_map(stream.ids | {"member_id": member})
            sent = json.dumps(body, ensure_ascii=False).encode() if operation.has_body else b""
            yield Request(
                operation.method, f"{url}?{asked}", {"Authorization": f"Bearer {bearer}"}, sent
            )


def _from_forms(operation: Operation, stream: Stream, bearer: str) -> Iterator[Json]:
    """Yields bodies for each form that a briefing has for the operation: at its limits, and not."""
    if operation.parent and operation.has_body:
        briefing = stream.briefing(bearer)
        for offer in (*briefing["actions"], *briefing["controls"]):
            path = f"{operation.parent}/{offer['path']}".rstrip("/")
            if (offer.get("method", "POST"), path) == (operation.method, operation.path):
                for body in (
                    filled_to_the_limit(offer["schema"]),
                    fill_in(offer["schema"], Random(0)),
                ):
                    yield {name: part for name, part in body.items() if name != operation.target}


class _Restorable:
    """The server's store, with a copy of how it was when this was made."""

    def __init__(self, data: Path) -> None:
        self._path, self._copy = data / "atua.sqlite3", data / "copy.sqlite3"
        with (
            closing(sqlite3.connect(self._path)) as store,
            closing(sqlite3.connect(self._copy)) as copy,
        ):
            store.backup(copy)
            copy.executescript(
                "CREATE TABLE versions AS SELECT pk, sk, version FROM items;"
                " CREATE INDEX by_key ON versions (pk, sk, version)"
            )

    def restore(self, *, after_erasures: bool) -> None:
        with closing(sqlite3.connect(self._path, timeout=60)) as store:
            store.execute("ATTACH ? AS copy", [str(self._copy)])
            while after_erasures and any(store.execute("SELECT 1 FROM items WHERE sk = 'erasure'")):
                time.sleep(0.05)
            with store:
                store.execute(
                    "DELETE FROM main.items AS now WHERE NOT EXISTS (SELECT 1 FROM copy.versions"
                    " WHERE (pk, sk, version) = (now.pk, now.sk, now.version))"
                )
                store.execute(
                    "INSERT INTO main.items SELECT * FROM copy.items WHERE (pk, sk) IN"
                    " (SELECT pk, sk FROM copy.versions EXCEPT SELECT pk, sk FROM main.items)"
                )


def _slowest(operation: Operation, candidates: list[Request], store: _Restorable) -> Request:
    seconds, refusals = {}, set()
    for number, request in enumerate(candidates):
        if request not in candidates[:number]:
            started = time.perf_counter()
            status, answer = in_process(*request)
            if status >= 300:
                refusals.add(json.loads(answer)["detail"])
            else:
                seconds[number] = time.perf_counter() - started
                if request.method != "GET":
                    store.restore(after_erasures=False)
    if not seconds:
        raise RuntimeError(
            f"No stream or body in largest.py lets {operation.name} succeed: {refusals}"
        )
    return candidates[max(seconds, key=seconds.__getitem__)]


def _beside(
    name: str, request: Request, port: int, bystander: Started, store: _Restorable
) -> tuple[float, str]:
    """Returns the bystander's median wait while the request is repeated, and some details."""
    fork = multiprocessing.get_context("fork")
    is_under_way, goes_on, longest = (
        fork.RawValue("b", 0),
        fork.RawValue("b", 1),
        fork.RawValue("d", 0),
    )

    def repeat() -> None:
        os.nice(5)  # The bystander's own client must not wait for a core.
        with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
            while goes_on.value:
                is_under_way.value, started = 1, time.perf_counter()
                connection.request(
                    request.method, request.url, request.body or None, request.headers
                )
                answer = connection.getresponse()
                answer.read()
                is_under_way.value = 0
                longest.value = max(longest.value, time.perf_counter() - started)
                if request.method != "GET" and "dry_run" not in request.url:
                    time.sleep(0.01)  # A bystander who is being served must not meet the restoring.
                    store.restore(after_erasures=True)
                if answer.status >= 300:
                    raise RuntimeError(f"{name} was answered {answer.status}.")

    loading, waits = fork.Process(target=repeat), list[float]()
    loading.start()
    until = time.monotonic() + _MOST_SECONDS
    while loading.is_alive() and len(waits) < (_SAMPLES if time.monotonic() < until else 40):
        waits += neighbours.waits(port, bystander, 0.2, counts=lambda: bool(is_under_way.value))
    goes_on.value = 0
    loading.join()
    if loading.exitcode:
        raise RuntimeError(f"{name} could not be repeated.")
    detail = (
        f"{median(waits) * 1000:.2f} ms, and"
        f" {max(waits) * 1000:.0f} ms at worst, beside a request of {len(request.body):,} bytes"
        f" that takes {longest.value * 1000:.0f} ms"
    )
    return median(waits), detail
