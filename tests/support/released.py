"""What each format stored, with the tests' own secret. Those files are never written again."""

import json
import sqlite3
from contextlib import closing

from atua_api.store.table import Item, Key, Put
from tests.support import ROOT

SAMPLE = ROOT / "tests/reliability/format-1"
SAMPLE_2 = SAMPLE.with_name("format-2")
SAMPLE_3 = SAMPLE.with_name("format-3")
EXPECTED = json.loads((SAMPLE / "expected.json").read_text("utf-8"))
EDGES = json.loads((SAMPLE / "edges.json").read_text("utf-8"))


def write_sample(path, name="store.sql"):
    """Makes an SQLite store at `path`, and gives its items."""
    with closing(sqlite3.connect(path)) as database:
        database.executescript((SAMPLE / name).read_text("utf-8"))
        columns = "pk, sk, body, version, due_at, expires, format"
        rows = database.execute(f"SELECT {columns} FROM items").fetchall()
    return [Item(Key(pk, sk), *rest) for pk, sk, *rest in rows]


def load_sample(table, name="store.sql"):
    writes = list(map(Put, write_sample(":memory:", name)))
    for start in range(0, len(writes), 100):
        table.transact(writes[start : start + 100])
