"""One suite for both tables."""

import pytest

from atua_api.local.folder import open_table
from atua_api.store.retries import Timer
from atua_api.store.store import Store
from atua_api.store.table import ABSENT, SHARDS, ConditionFailed, Delete, Item, Key, Put

A, B = Item(Key("m_1", "a"), "one"), Item(Key("m_1", "b"), "two")


@pytest.fixture(params=["sqlite", "dynamodb"])
def table(request, tmp_path):
    if request.param == "sqlite":
        return open_table(tmp_path)
    return request.getfixturevalue("cloud").table.table


def fill(table, items):
    for start in range(0, len(items), 100):
        table.transact([Put(item) for item in items[start : start + 100]])


def all_due(table, until):
    return [key for shard in range(SHARDS) for key in table.due(shard, until)]


@pytest.mark.parametrize("body", ["é 李 🙂 '; DROP TABLE items", "long " * 200_000], ids=len)
def test_an_item_comes_back_as_it_went_in(table, body):
    item = Item(A.key, body, version=7, due=1_800_000_000_123, expires=1_900_000_000, format=3)
    assert table.get(item.key) is None
    table.transact([Put(item)])
    assert table.get(item.key) == item


@pytest.mark.parametrize(
    "failing", [Put(A, ABSENT), Put(A, 2), Delete(A.key, 2), Put(Item(Key("m_1", "c"), "x"), 1)]
)
def test_one_failed_condition_undoes_the_whole_transaction(table, failing):
    table.transact([Put(A, ABSENT)])
    with pytest.raises(ConditionFailed):
        table.transact([Put(B), failing])
    assert (table.get(A.key), table.get(B.key)) == (A, None)


def test_conditions_that_hold(table):
    table.transact([Put(A, ABSENT), Put(B, ABSENT)])
    table.transact([Put(A._replace(version=2), 1), Delete(B.key, 1), Delete(Key("no", "such"))])
    assert (table.get(A.key).version, table.get(B.key)) == (2, None)


def test_a_query_is_a_range_of_one_partition(table):
    fill(table, [Item(Key(pk, sk), "x") for pk in ("m_1", "m_2") for sk in "abcde"])

    def found(**options):
        return "".join(item.key.sk for item in table.query("m_1", "b", "d", **options))

    assert [found(limit=9), found(limit=2), found(limit=2, reverse=True)] == ["bcd", "bc", "dc"]


def test_a_scan_goes_on_past_a_page_of_one_megabyte(table):
    fill(table, [Item(Key("m_1", f"{n:03}"), "x" * 15_000) for n in range(90)])
    assert len(list(Store(table, Timer()).scan("m_1"))) == 90


@pytest.mark.parametrize("count", [199, 200, 450])
def test_a_scan_gives_each_item_once_in_both_directions(table, count):
    items = [Item(Key("m_1", f"{n:03}"), "x") for n in range(count)]
    fill(table, items)
    store = Store(table, Timer())
    assert list(store.scan("m_1")) == items
    assert list(store.scan("m_1", reverse=True)) == items[::-1]


def test_only_due_items_are_in_the_due_index(table):
    late, early = A._replace(due=20), B._replace(due=10)
    fill(table, [late, early, Item(Key("m_2", "a"), "x"), Item(Key("m_3", "a"), "x", due=21)])
    assert all_due(table, 20) == [B.key, A.key]
    table.transact([Put(A), Delete(B.key)])
    assert all_due(table, 20) == []


def test_sqlite_drops_what_has_expired(tmp_path):
    table = open_table(tmp_path)
    fill(table, [A._replace(expires=10), B._replace(expires=11)])
    table.drop_expired(10)
    assert (table.get(A.key), table.get(B.key).body) == (None, "two")
