"""Listing and erasing."""

import json

import pytest

from atua_api.service import erasure, listing
from atua_api.store.table import Broken, NoAnswer
from tests.support import NEVER, STONE
from tests.support.client import Hosted
from tests.support.released import load_sample, write_sample


def listed(api, query=""):
    ids, cursor, more = [], "", True
    while more:
        page = api.call("GET", f"/v1/matches?limit=2&after={cursor}&{query}", api.key).ok
        ids += [match["id"] for match in page["data"]]
        cursor, more = page["next_cursor"], page["has_more"]
    return ids


@pytest.mark.parametrize("most_examined", [1, 5000])
def test_matches_are_listed_newest_first_and_filtered(api, monkeypatch, most_examined):
    monkeypatch.setattr(listing, "MOST_EXAMINED", most_examined)
    ana = [{"name": "Ana", "external_id": "a"}, {"name": "Bo"}]
    made = []
    for make in (api.stone, api.never, api.never, lambda players: api.lobby(STONE, players)):
        api.clock.advance(seconds=1)
        made.append(make(ana))
    assert api.call("POST", "/v1/matches", api.new_key("other"), {"game": NEVER}).ok
    stone, never, over, lobby = made
    assert over.post("/finish").ok
    assert never.post("/players/p1/substitute", {"name": "Cy"}).ok

    assert listed(api) == [lobby.id, over.id, never.id, stone.id]
    assert listed(api, "status=active") == [never.id, stone.id]
    assert listed(api, "status=finished") == [over.id]
    assert listed(api, f"game={STONE}") == [lobby.id, stone.id]
    assert listed(api, "external_id=a&status=active") == [stone.id]


def test_a_reopened_match_is_active_again(api):
    match = api.stone(settings={"rounds": 1})
    match.close(1)
    assert listed(api, "status=active") == []
    assert match.reopen(1).ok
    assert listed(api, "status=active") == [match.id]


def test_the_games_are_listed_with_their_settings(api):
    first = api.call("GET", "/v1/games?limit=1").ok
    second = api.call("GET", f"/v1/games?after={first['next_cursor']}").ok
    assert [game["id"] for game in first["data"] + second["data"]][:2] == [STONE, NEVER]
    assert first["data"][0]["settings_schema"]["properties"]["seats"]["default"] == 9
    assert api.call("GET", "/v1/games/chess").code == "not_found"


def well_used_match(api):
    wanted = {"game": STONE, "players": [{"name": "A"}, {"name": "B"}], "settings": {"seats": 2}}
    match = Hosted(api, api.call("POST", "/v1/matches", api.key, wanted, once="c" * 16).ok)
    assert match.post("/join-code").ok
    match.started()
    for number in range(90):
        assert match.order("p1", 1, once=f"{number:016}").ok
    match.close(1)
    assert match.post("/pause").ok
    return match


def without_receipts(api):
    """They hold hashes and an id, and expire by themselves."""
    return [row for row in api.dump() if row[1] != "receipt"]


def test_a_delete_erases_every_item_of_that_match_and_no_other(api):
    api.stone()
    assert api.run_schedule() == []
    others = api.dump()
    match = well_used_match(api)
    assert match.call("host", "DELETE").status == 204
    assert [match.call(who, "GET").status for who in match.tokens] == [404] * 5
    assert api.run_schedule() == []
    assert without_receipts(api) == others
    api.table.table.drop_expired(int(api.clock().timestamp()) + 25 * 3600)
    assert api.dump() == others


@pytest.mark.parametrize("survives", [0, 1, 2, 3])
def test_an_interrupted_erasure_is_finished_later(api, survives):
    match, usual = well_used_match(api), api.table.around
    assert match.call("host", "DELETE").status == 204
    stop_after = api.table.calls["transact"] + survives

    def failing(name, call):
        if api.table.calls["transact"] > stop_after:
            raise Broken("gone")
        return call()

    api.table.around = failing
    assert not api.work((match.id, "erasure"))
    api.table.around = usual
    assert (match.call("p1", "GET").status, listed(api)) == (404, [])
    assert api.run_schedule() == []
    assert without_receipts(api) == []


def test_an_erasure_that_runs_out_of_time_goes_on_at_the_next_sweep(api, monkeypatch):
    monkeypatch.setattr(erasure, "_SECONDS_AT_A_TIME", -1)
    assert well_used_match(api).call("host", "DELETE").status == 204
    left = [api.run_schedule() or len(without_receipts(api)) for _ in range(4)]
    assert left[0] > left[1] > left[2] > left[3] == 0


def test_a_delete_whose_answer_is_lost_succeeds(api):
    match = api.stone()

    def no_answer(commit):
        commit()
        raise NoAnswer("timed out")

    api.table.before_next("transact", no_answer)
    assert match.call("host", "DELETE").status == 204


def test_a_persons_matches_are_read_without_the_others(api):
    ana = api.stone([{"name": "Ana", "external_id": "a"}, {"name": "Bo", "external_id": "b"}])
    assert listed(api, "external_id=a") == [ana.id]
    for _ in range(250):
        api.lobby(NEVER)
    api.table.calls.clear()
    assert listed(api, "external_id=a") == [ana.id]
    assert api.table.calls["query"] == 2  # The other looks for seasons that are being erased.
    assert ana.post("/players/p1/substitute", {"name": "Cy", "external_id": "c"}).ok
    assert ana.post("/finish").ok
    assert [listed(api, f"external_id={id}&status=finished") for id in "ac"] == [[], [ana.id]]
    assert ana.call("host", "DELETE").status == 204
    assert listed(api, "external_id=b") == []


def test_a_persons_matches_from_a_released_store_are_found(api):
    rows = [json.loads(i.body) for i in write_sample(":memory:") if i.key.pk == "matches#tests"]
    [person, *_] = [id for row in rows for id in row["external_ids"]]
    load_sample(api.table)
    expected = {row["id"] for row in rows if person in row["external_ids"]}
    for _ in range(2):  # The first writes the person's list, and the second only reads it.
        assert set(listed(api, f"external_id={person}")) == expected
