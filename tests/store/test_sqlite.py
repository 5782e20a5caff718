import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from atua_api.local.folder import open_table
from atua_api.store.table import Contended, Delete, Item, Key, Put

ITEM = Item(Key("m_1", "a"), "one")


def test_a_deletion_does_not_wait_for_a_reader(tmp_path):
    table, statements = open_table(tmp_path), []
    table.transact([Put(ITEM)])
    table._db.set_trace_callback(statements.append)
    with closing(sqlite3.connect(tmp_path / "atua.sqlite3")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM items").fetchall()
        table.transact([Delete(ITEM.key)])
    assert "PRAGMA wal_checkpoint(TRUNCATE)" in statements
    assert table._db.execute("PRAGMA busy_timeout").fetchall() == [(0,)]


def test_nobody_commits_or_checkpoints_while_another_connection_does_either(tmp_path):
    one, other = open_table(tmp_path), open_table(tmp_path)
    statements = []
    other._db.set_trace_callback(statements.append)
    with one._writing():
        other.scrub()
        for write in (lambda: other.transact([Put(ITEM)]), lambda: other.drop_expired(1)):
            with pytest.raises(Contended):
                write()
    assert statements == []
    other.transact([Put(ITEM)])
    assert one.get(ITEM.key) == ITEM


def test_the_writers_lock_keeps_another_process_out(tmp_path):
    trying = (
        "import pathlib; from atua_api.local.folder import open_table\n"
        "table = open_table(pathlib.Path()); print(flush=True)\n"
        "while input(): print(table._try_to_lock(), flush=True)"
    )
    table, pipes = open_table(tmp_path), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", trying], cwd=tmp_path, bufsize=0, **pipes
    ) as other:
        other.stdout.readline()
        with table._writing():
            other.stdin.write(b"try\n")
            assert other.stdout.readline().strip() == b"False"
        assert other.communicate(b"try\n\n")[0].strip() == b"True"


def test_a_sync_reaches_the_disk_on_macos_too(tmp_path):
    table = open_table(tmp_path)
    assert [*table._db.execute("PRAGMA fullfsync"), *table._db.execute("PRAGMA synchronous")] == [
        (1,),
        (2,),
    ]
