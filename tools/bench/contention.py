"""49 answers at once, against a table that commits as slowly and jealously as DynamoDB."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean, median
from threading import Barrier, Lock, get_ident

from atua_api.operations import commands, every
from atua_api.service import access, cycle
from atua_api.service.visits import Ticket
from atua_api.store.sqlite import SqliteTable
from atua_api.store.table import Contended, Item, Key, Put, Table, Write
from atua_engine.catalogue import GAMES
from tools.bench.rig import NEVER, Figure, Rig, ratio


class SlowCommits:
    """Takes 20 ms to commit, and cancels a transaction that overlaps another on any item."""

    def __init__(self, table: Table) -> None:
        self._table, self._lock = table, Lock()
        self._in_flight: set[Key] = set()
        self.get, self.query, self.due = table.get, table.query, table.due
        self.attempts = Counter[int]()
        self.conflicts = 0

    def transact(self, writes: Sequence[Write]) -> None:
        keys = {write.key for write in writes}
        with self._lock:
            self.attempts[get_ident()] += 1
            if conflict := bool(keys & self._in_flight):
                self.conflicts += 1
            else:
                self._in_flight |= keys
        time.sleep(0.02)
        if conflict:
            raise Contended("TransactionConflict")
        try:
            self._table.transact(writes)
        finally:
            with self._lock:
                self._in_flight -= keys


def measure(scratch: Path) -> Iterator[Figure]:
    attempts, waits, in_turn = zip(*(_all_answer() for _ in range(7)), strict=True)
    yield ratio(
        "The last of 49 answers at once, against 49 commits", median(waits), median(in_turn)
    )
    each = [count for run in attempts for count in run]
    yield Figure("Their commit attempts, at most", max(each), "", f"{mean(each):.1f} on average")


def _all_answer() -> tuple[list[int], float, float]:
    rig = Rig(SqliteTable(Path(":memory:")))
    match, runtime = rig.started(NEVER, 50, settings={"order": "listed"}), rig.runtime
    announcer, *others = match.tokens.values()
    statement = {"type": "announce", "round": 1, "statement": "I never raced"}
    match_id = match.client.call("POST", f"{match.path}/actions", announcer, statement)["id"]
    action = GAMES[NEVER].shapes.any_action.validate_python(
        {"type": "answer", "round": 1, "have": True}
    )
    runtime.store.table = table = SlowCommits(runtime.store.table)
    act = next(operation for operation in every() if operation.name == "act")
    start = Barrier(len(others))

    # Below the HTTP layer, which takes one request at a time in a process.
    def answer(token: str) -> None:
        visit = cycle.enter(runtime, Ticket(access.authenticate(runtime, token), match_id))
        start.wait()
        cycle.execute(visit, lambda current: commands.plan(act, current, {"body": action}), None)

    started = time.perf_counter()
    with ThreadPoolExecutor(len(others)) as pool:
        list(pool.map(answer, others))
    at_once, attempts = time.perf_counter() - started, list(table.attempts.values())
    assert match.host("GET")["round"] == 2
    started = time.perf_counter()
    for _ in others:
        table.transact([Put(Item(Key("other", "item"), "{}"))])
    return attempts, at_once, time.perf_counter() - started
