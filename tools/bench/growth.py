"""Whether anything slows down as a match or the table grows. On SQLite, whose indexes are real."""

import json
import time
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from itertools import count
from pathlib import Path

from atua_api.handlers import queue, sweep
from atua_api.local.gateway import LocalContext
from atua_api.service import erasure
from atua_api.service.jobs import Erase
from atua_api.store.sqlite import SqliteTable
from atua_api.store.store import milliseconds
from atua_api.store.table import Item, Put
from tools.bench.callers import Client
from tools.bench.rig import NEVER, STONE, Figure, Rig, ratio, side_by_side

_files = count()


def measure(scratch: Path) -> Iterator[Figure]:
    late, early = (_in_round(scratch, round) for round in (500, 5))
    medians = side_by_side(150, late[0], early[0], late[1], early[1])
    yield ratio("An action, round 500 against 5", medians[0], medians[1])
    yield ratio("A feed poll, round 500 against 5", medians[2], medians[3])

    many, few = (partial(_sweep, _filled(scratch, 100, idle)) for idle in (50_000, 5_000))
    among_many, among_few = side_by_side(201, many, few)
    yield ratio("A sweep, 50,000 idle against 5,000", among_many, among_few)

    of_many, of_few = side_by_side(3, *(partial(_close_all, scratch, n) for n in (10_000, 1_000)))
    yield ratio("Each close, 10,000 due against 1,000", of_many, of_few)

    large, small = (_look_up(scratch, matches) for matches in (5_000, 500))
    among_many, among_few = side_by_side(201, large, small)
    yield ratio("One person's matches, among 5,000 against 500", among_many, among_few)

    long, usual = (_with_ledger(scratch, entries) for entries in (20_000, 2_000))
    for what, ours, theirs in zip(("A season's view", "A gift"), long, usual, strict=True):
        yield ratio(f"{what}, 20,000 entries against 2,000", *side_by_side(201, ours, theirs))


def _with_ledger(scratch: Path, entries: int) -> tuple[Callable[[], float], Callable[[], float]]:
    """Returns the timers of a member's view and of a gift, in a season of thirteen."""
    rig, client = _rig(scratch), Client()
    wanted = {
        "name": "Bench",
        "members": [{"name": f"Member {n}", "garnets": 5000} for n in range(13)],
    }
    created = client.call("POST", "/v1/seasons", rig.key, wanted, 201)
    path, tokens = (
        f"/v1/seasons/{created['season']['id']}",
        [m["token"] for m in created["members"]],
    )

    def give(token: str) -> None:
        client.call("POST", f"{path}/gifts", token, {"to": "u13", "asset": "garnets", "amount": 1})

    for number in range(entries // 2):
        give(tokens[number % 12])
    return partial(_timed, rig, partial(client.call, "GET", path, tokens[0])), partial(
        _timed, rig, partial(give, tokens[0])
    )


def _look_up(scratch: Path, matches: int) -> Callable[[], float]:
    rig, client = _rig(scratch), Client()
    for number in range(matches):
        person = "wanted" if number % (matches // 5) == 0 else str(number)
        wanted = {"game": NEVER, "players": [{"name": "Ana", "external_id": person}]}
        client.call("POST", "/v1/matches", rig.key, wanted, 201)

    def look_up() -> None:
        assert len(client.call("GET", "/v1/matches?external_id=wanted", rig.key)["data"]) == 5

    return partial(_timed, rig, look_up)


def _rig(scratch: Path) -> Rig:
    return Rig(SqliteTable(scratch / f"growth-{next(_files)}"))


def _timed(rig: Rig, work: Callable[[], object]) -> float:
    rig.install()
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _in_round(scratch: Path, round: int) -> tuple[Callable[[], float], Callable[[], float]]:
    """Returns the timers of an answer and of a poll that has one round to catch up on."""
    rig = _rig(scratch)
    match, cursor = rig.started(NEVER, 5, settings={"order": "listed"}), ""
    seats = list(match.tokens.values())

    def act(token: str, round: int, **action: object) -> None:
        match.client.call("POST", f"{match.path}/actions", token, {"round": round, **action})

    def poll() -> str:
        page = match.client.call("GET", f"{match.path}/events?after={cursor}", seats[0])
        return str(page["next_cursor"])

    for number in range(1, round + 1):
        cursor = poll() if number < round else cursor
        announcer, *others = seats[(number - 1) % 5 :] + seats[: (number - 1) % 5]
        act(announcer, number, type="announce", statement="I never timed a thing")
        for token in others if number < round else ():
            act(token, number, type="answer", have=False)
    answer = partial(act, others[0], round, type="answer", have=False)
    polls = match.client.call("GET", f"{match.path}/events?after={cursor}", seats[0])["data"]
    # Every answer adds a log entry, so the poll ends at the page that it has now.
    page = partial(
        match.client.call,
        "GET",
        f"{match.path}/events?after={cursor}&limit={len(polls) - 1}",
        seats[0],
    )
    return partial(_timed, rig, answer), partial(_timed, rig, page)


def _filled(scratch: Path, due: int, idle: int) -> Rig:
    """Copies of one nine-player match. The idle ones are due tomorrow."""
    rig = _rig(scratch)
    match = rig.started(STONE, 9)
    head = rig.head(match)
    assert head.match.deadline is not None
    match.host("DELETE", expect=204)
    erasure.erase(rig.runtime, Erase(head.id))
    rig.pass_time(head.match.deadline - rig.now)
    copies = (head.but(match=head.match.but(id=f"m_{n:024x}")) for n in range(due + idle))
    times = [rig.now - timedelta(seconds=1)] * due + [rig.now + timedelta(days=1)] * idle
    rig.runtime.store.table.transact(
        [
            Put(Item(copy.key, copy.stored(), copy.version, milliseconds(when)))
            for copy, when in zip(copies, times, strict=True)
        ]
    )
    return rig


def _sweep(rig: Rig) -> float:
    rig.jobs.clear()
    seconds = _timed(rig, lambda: sweep.handler({}, LocalContext()))
    assert len(rig.jobs) == 100
    return seconds


def _close_all(scratch: Path, due: int) -> float:
    rig = _filled(scratch, due, 0)

    def work() -> None:
        assert sweep.handler({}, LocalContext())["queued"] == due
        for job in rig.jobs:
            record = {"messageId": job.key.pk, "body": json.dumps(job.key)}
            assert not queue.handler({"Records": [record]}, LocalContext())["batchItemFailures"]

    seconds = _timed(rig, work)
    assert sweep.handler({}, LocalContext())["queued"] == 0
    return seconds / due
