"""What all kinds of stream share, and what their records hold."""

import pytest

from atua_api.store import feed, items, matches
from atua_api.store.store import LostRace
from atua_api.store.streams import Stamp
from atua_engine.callers import API_KEY, HOST, Caller
from atua_engine.games.romancing_the_stone import outcome, story
from atua_engine.match import rounds
from tests.support.client import attack


def test_two_streams_change_together_or_not_at_all(api):
    one, other = api.never(), api.never()

    def closes():
        heads = [api.runtime.streams.load(match.id) for match in (one, other)]
        steps = [rounds.close_by_host(head.match, head.match.round, api.clock()) for head in heads]
        store, stamp = api.runtime.store, Stamp(api.clock())
        return [matches.change(store, h, h, s, stamp) for h, s in zip(heads, steps, strict=True)]

    stale = closes()
    assert other.post("/pause").ok
    with pytest.raises(LostRace):
        api.runtime.streams.commit(stale)
    assert [match.view()["round"] for match in (one, other)] == [1, 1]
    api.runtime.streams.commit(closes())
    assert [match.view()["round"] for match in (one, other)] == [2, 2]


def test_each_commit_records_who_gave_its_command(api):
    match = api.stone(schedule={"type": "interval", "seconds": 60})
    match.order("p1", 1).ok
    match.order("key", 1, player="p2").ok
    api.clock.advance(seconds=60)
    head = api.runtime.streams.load(match.view()["id"])
    seen = feed.events_after(api.runtime.store, head, API_KEY, items.BEGINNING)
    actors = {each.commit.version: each.commit.actor for each in seen}
    for_p2 = Caller("player", "p2", authority="api_key")
    assert list(actors.values()) == [API_KEY, HOST, Caller("player", "p1"), for_p2, None]


def test_stored_records_hold_facts_so_that_wording_can_change(api, monkeypatch):
    match = api.stone(settings={"rounds": 1})
    assert match.order("p1", 1, attack("p3")).ok and match.order("p2", 1, attack("p3")).ok
    match.close(1)
    assert match.export()["rounds"][0]["outcome"]["steps"] == [
        "p1 destroy_rival p3 desirable: destroyed desirable",
        "p2 destroy_rival p3 desirable: shielded",
        "p3 no orders: discarded desirable",
    ]
    assert " " not in "".join(body for _, _, body in api.dump()).replace("Player ", "")
    monkeypatch.setattr(story, "step", lambda step, name: "Reworded.")
    assert match.post("/reveal").ok
    assert {s["why"] for e in match.events(type="round_explained") for s in e["data"]["steps"]} == {
        "Reworded."
    }
    assert outcome._from_line("p3, no orders - discarded (desirable).")["charm"] == "desirable"
