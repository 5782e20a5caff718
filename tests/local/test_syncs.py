"""Commits share a sync, and nothing leaves the server before it."""

import asyncio
import json
import sqlite3
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from websockets.sync.client import connect

from atua_api.local.folder import open_table
from atua_api.local.syncs import SharedSyncs
from atua_api.local.turns import SCHEDULE, SubAccount, Turns
from atua_api.store.table import ABSENT, Broken, ConditionFailed, Item, Key, Put
from tests.support.client import eventually
from tests.support.server import Server

# `atua serve`, whose syncs wait while the file `hold` exists, and say so by the file `held`.
HELD_SERVER = """
import pathlib, time
from atua_api.cli import main
from atua_api.store.sqlite import SqliteTable

hold, sync = pathlib.Path("hold"), SqliteTable.sync

def held_sync(table):
    while hold.exists() and table._db.execute(HAS_PAUSE).fetchone():
        pathlib.Path("held").touch()
        time.sleep(0.01)
    sync(table)

HAS_PAUSE = "SELECT 1 FROM items WHERE body LIKE '%match_paused%'"
SqliteTable.sync = held_sync
main()
"""


def held_server(tmp_path):
    return Server(tmp_path / "data", command=[sys.executable, "-c", HELD_SERVER], cwd=tmp_path)


def test_nothing_is_answered_shown_or_pushed_before_its_sync(tmp_path):
    with held_server(tmp_path) as server, ThreadPoolExecutor() as pool:
        match = server.stone()
        with connect(f"ws://127.0.0.1:{server.port}/v1/live") as socket:
            socket.send(json.dumps({"type": "follow", "id": match.id, "credential": server.key}))
            socket.recv(30)
            (tmp_path / "hold").touch()
            pausing = pool.submit(match.post, "/pause")
            eventually((tmp_path / "held").exists, 30)
            assert not match.view("p1")["paused"]  # Readers are served meanwhile.
            assert match.events("p1", "match_paused") == []
            with pytest.raises(TimeoutError):
                socket.recv(0.5)
            assert not pausing.done()
            (tmp_path / "hold").unlink()
            assert pausing.result(30).ok["paused"]
            assert json.loads(socket.recv(30))["view"]["paused"]


def test_a_kill_before_the_sync_loses_only_what_was_never_answered(tmp_path):
    with held_server(tmp_path) as server, ThreadPoolExecutor() as pool:
        match = server.stone()
        (tmp_path / "hold").touch()
        pausing = pool.submit(match.post, "/pause")
        eventually((tmp_path / "held").exists, 30)
        server.kill()
        assert isinstance(pausing.exception(30), OSError)
        server.start()
        assert not match.view()["paused"]


def new(name, size=1):
    return [Put(Item(Key("m_1", name), "x" * size), expect=ABSENT)]


def commit_together(table, *transactions):
    """Commits these while an earlier sync is under way. Returns their errors, and the syncs."""
    turns, gate, syncs, sync = Turns(), threading.Event(), [], table.sync
    table.transact = SharedSyncs(table, turns).commit

    def gated_sync():
        syncs.append(gate.wait(30))
        sync()

    async def run():
        jobs = [
            turns.take(number, lambda writes=writes: table.transact(writes))
            for number, writes in enumerate([new("first"), *transactions])
        ]
        await turns.take("last", gate.set)
        return await asyncio.gather(*jobs, return_exceptions=True)

    table.sync = gated_sync
    return [error and type(error) for error in asyncio.run(run())[1:]], len(syncs)


@pytest.mark.parametrize("size", [1, 50_000])
def test_commits_share_a_sync_and_a_failed_condition_fails_no_other(tmp_path, size):
    table = open_table(tmp_path)
    errors, syncs = commit_together(table, new("a", size), new("b") + new("a"), new("c"))
    assert (errors, syncs) == ([None, ConditionFailed, None], 2)
    stored = open_table(tmp_path).query("m_1", "a", "z", limit=9)
    assert [item.key.sk for item in stored] == ["a", "c", "first"]


def test_the_schedules_commit_waits_for_a_requests_sync_but_not_for_ever(tmp_path):
    table, turns, batches = open_table(tmp_path), Turns(), []
    shared, stage = SharedSyncs(table, turns), table.stage
    table.stage = lambda batch: batches.append(len(batch)) or stage(batch)

    def commit(caller, name):
        return turns.take(caller, lambda: shared.commit(new(name)))

    async def run():
        await commit(SubAccount(SCHEDULE, 1), "alone")
        shared._recent_seconds.extend([30] * 9)
        waiting = commit(SubAccount(SCHEDULE, 2), "waiting")
        await asyncio.sleep(0.1)
        await asyncio.gather(commit("player", "urgent"), waiting)

    asyncio.run(asyncio.wait_for(run(), 20))
    assert batches == [1, 2]


def test_a_failed_sync_fails_its_whole_batch(tmp_path):
    table = open_table(tmp_path)

    def full_disk():
        table._unlock()
        raise Broken("the disk is full")

    table.sync = full_disk
    assert commit_together(table, new("a"), new("b"))[0] == [Broken, Broken]
    assert table.query("m_1", "a", "z", limit=9) == []


def test_another_programs_write_holds_up_only_writers(tmp_path):
    table, turns = open_table(tmp_path), Turns()
    table.transact = SharedSyncs(table, turns).commit

    async def run(other):
        other.execute("BEGIN IMMEDIATE")
        writing = turns.take("writer", lambda: table.transact(new("a")))
        assert await turns.take("reader", lambda: table.get(Key("m_1", "a"))) is None
        other.rollback()
        await writing

    with closing(sqlite3.connect(tmp_path / "atua.sqlite3")) as other:
        asyncio.run(run(other))
    assert table.get(Key("m_1", "a"))
