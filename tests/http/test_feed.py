from datetime import timedelta
from random import Random

import pytest

from atua_api.store.table import Delete, Put
from tests.support.client import OWN_BAD


def test_a_poller_misses_nothing_and_sees_nothing_twice_while_writes_race_and_clocks_differ(api):
    match, rng = api.stone(9, schedule={"type": "manual"}), Random(1)
    api.runtime.now = lambda: api.clock() + timedelta(seconds=rng.uniform(-600, 600))
    seen = {who: [] for who in ("host", "spectator", "p1", "p5")}
    cursors = dict.fromkeys(seen, "")

    def poll(who):
        for _ in range(4):
            events, cursors[who] = match.poll(who, cursors[who], limit=3)
            seen[who] += events

    for round in range(1, 4):
        writers = [lambda p=p, round=round: match.order(p, round) for p in match.seats * 2]
        closer = [lambda round=round: match.close(round)]
        api.at_once(writers + closer + [lambda who=who: poll(who) for who in seen])
    for who, events in seen.items():
        poll(who)
        assert events == match.events(who)
        assert len({event["id"] for event in events}) == len(events) > 10


@pytest.mark.parametrize("missing", [0, 1, 2])
def test_an_entry_that_is_still_landing_is_waited_for_and_not_skipped(api, missing):
    match = api.stone()
    match.close(1)
    for _ in range(2):
        assert match.order("p1", 2, OWN_BAD).ok
    whole, table = match.events("p1"), api.table.table
    entry = table.query(match.id, "log#", "log#~", limit=99)[-3:][missing]

    def without_it(query):
        table.transact([Delete(entry.key)])
        found = query()
        table.transact([Put(entry)])
        return found

    api.table.before_next("query", without_it)
    assert match.events("p1") == whole


def test_an_empty_page_keeps_the_cursor(api):
    match = api.stone()
    _, cursor = match.poll("p1", "")
    page = match.call("p1", "GET", f"/events?after={cursor}").ok
    assert page == {"data": [], "has_more": False, "next_cursor": cursor}


@pytest.mark.parametrize(
    "cursor", ["e_99_1", "e_1_99", "e_2_4", "e_0_1", "e_1_0", "e_1_", "9" * 5000]
)
def test_a_made_up_cursor_is_refused_whatever_secrets_there_are(api, cursor):
    match = api.stone()
    assert match.order("p2", 1).ok  # In the host's feed, and nothing to p1.
    assert match.call("p1", "GET", f"/events?after={cursor}").pointers == ["/after"]


def test_a_blind_hosts_cursor_stays_good_past_the_end(api):
    match = api.stone(blind_host=True)
    assert match.order("p1", 1).ok
    match.close(1)
    before, cursor = match.poll("host", "")
    assert match.post("/finish").ok["state"]["secrets"]
    assert before + match.poll("host", cursor)[0] == match.events("host")


def test_a_view_has_an_etag_that_changes_with_it(api):
    match = api.stone()
    known = {"if-none-match": match.call("p1", "GET").headers["etag"]}
    assert match.call("p1", "GET", headers=known).status == 304
    assert match.order("p1", 1).ok
    assert match.call("p1", "GET", headers=known).status == 200
