from functools import cache
from itertools import pairwise

import pytest
from pydantic import ValidationError

from atua_engine.games.i_never.track import advance, all_on_ace, movable, starting_track
from atua_engine.match import clock, outages, seats
from atua_engine.testing import BLIND_HOST, HOST, SPECTATOR, Referee, refused, seat
from tests.support import NEVER

HOURLY = {"type": "interval", "seconds": 3600}


class Never(Referee):
    def __init__(self, players=3, *, seed=0, schedule=None, **settings):
        settings = {"order": "listed", **settings}
        super().__init__(NEVER, players, settings, seed=seed, schedule=schedule)

    def announce(self, statement="flown a kite"):
        self.act(self.state.announcer, "announce", statement=statement)
        return self

    def round(self, *have):
        self.announce()
        for player in self.state.unanswered:
            self.act(player, "answer", have=player in have)
        return self

    def until_out(self, *players):
        """Those named move together, whenever none of them is the announcer."""
        while players[0] not in self.state.places:
            self.round(*(() if self.state.announcer in players else players))
        return self

    @property
    def places(self):
        return {row.player_id: row.place for row in self.match.result.standings}

    @property
    def last(self):
        return self.view(SPECTATOR)["state"]["last_round"]


def test_n1_the_lowest_flip_starts_and_ties_draw_again():
    games = [Never(5, seed=seed, order="random") for seed in range(60)]
    for game in games:
        draws = game.view(SPECTATOR)["state"]["starting_draw"]
        lowest = [[p for p in flips if flips[p] == min(flips.values())] for flips in draws]
        assert [list(flips) for flips in draws] == [game.players, *lowest[:-1]]
        assert lowest[-1] == [game.state.announcer]
    assert {game.state.announcer for game in games} == set(games[0].players)
    assert {v for game in games for v in game.state.starting_draw[0].values()} == set(range(6))
    assert max(len(game.state.starting_draw) for game in games) > 1


def test_n1_listed_order_starts_with_the_first_player():
    assert (Never().state.announcer, Never().state.starting_draw) == ("p1", ())


def test_n2_announcing_goes_round_past_those_who_are_out():
    game = Never(4)
    game.act("p2", "leave")
    assert [game.round().state.announcer for _ in range(4)] == ["p3", "p4", "p1", "p3"]


def test_n3_neither_the_announcer_nor_those_who_are_out_answer():
    game = Never(4)
    game.act("p4", "leave")
    assert game.announce().view()["state"]["waiting_for"] == ["p2", "p3"]
    with refused("not_your_turn"):
        game.act("p1", "answer", have=True)
    with refused("not_allowed"):
        game.act("p4", "answer", have=True)


def test_n4_answers_are_secret_and_can_change_until_the_last_is_in():
    game = Never().announce()
    game.act("p2", "answer", have=False)
    others = (HOST, BLIND_HOST, SPECTATOR, seat("p1"), seat("p3"))
    before = [(game.view(viewer), game.feed(viewer)) for viewer in others]
    game.act("p2", "answer", have=True)
    assert [(game.view(viewer), game.feed(viewer)) for viewer in others] == before
    assert game.view(seat("p2"))["state"]["you"] == {"answer": {"have": True}}
    assert game.view(SPECTATOR)["state"]["waiting_for"] == ["p3"]
    game.act("p3", "answer", have=True)
    assert [move["player_id"] for move in game.last["moves"]] == ["p2", "p3"]


def test_n5_a_coin_cannot_join_another_and_the_foremost_moves_by_default():
    game = Never().round("p3").announce()
    assert game.view(seat("p3"))["legal_actions"][0]["from_tiles"] == ["two"]
    for tile in ("null", "three", "ace"):
        with refused("illegal_move"):
            game.act("p3", "answer", have=True, from_tile=tile)
    game.act("p3", "answer", have=True)
    game.close()
    game.round().announce().act("p3", "answer", have=True, from_tile="null")
    game.close()
    assert game.state.tracks["p3"] == (4, 1, 1, 0, 0, 0)
    assert game.round("p3").state.tracks["p3"] == (4, 1, 0, 1, 0, 0)


def test_n5_all_80_positions_have_a_move_and_every_way_out_takes_30():
    @cache
    def ways_out(track):
        assert sum(track) == 6 and max(track[1:5]) <= 1
        if all_on_ace(track):
            assert movable(track) == []
            return {0}
        assert movable(track)
        return {1 + rest for tile in movable(track) for rest in ways_out(advance(track, tile))}

    assert ways_out(starting_track(6)) == {30}
    assert ways_out.cache_info().currsize == 80


def test_n6_those_who_go_out_together_share_a_place():
    game = Never(5, coins=1)
    game.act("p5", "leave")
    game.until_out("p3", "p4").until_out("p2")
    assert game.places == {"p1": 1, "p2": 2, "p3": 3, "p4": 3, "p5": 5}
    assert game.match.result.winners == ("p1",)


def test_n7_a_veto_leaves_nothing_and_the_same_player_announces_again():
    game = Never().announce("a rude thing")
    game.act("p2", "answer", have=True)
    told = len(game.notices)
    game.act("p3", "veto")
    assert (game.match.round, game.state.announcer, game.last["outcome"]) == (2, "p1", "vetoed")
    assert game.state.tracks["p2"] == starting_track(6)
    assert "rude" not in repr([game.match, game.notices, game.records, game.before])
    assert "p3" not in repr([game.notices[told:], game.records, game.match.so_far.actions_taken])
    with refused("not_allowed"):
        game.act("p3", "veto")
    with refused("not_allowed"):
        game.reopen(1)


def test_n8_only_the_announcer_announces_or_skips():
    game = Never()
    with refused("not_your_turn"):
        game.act("p2", "skip")
    with refused("not_your_turn"):
        game.act("p2", "announce", statement="x")
    game.act("p1", "skip")
    assert (game.last["outcome"], game.state.announcer) == ("skipped", "p2")
    with refused("not_your_turn"):
        game.announce().act("p2", "skip")


def test_n8_if_the_announcer_leaves_nobody_moves():
    game = Never(4).announce()
    game.act("p2", "answer", have=True)
    game.act("p1", "leave")
    assert (game.last["outcome"], game.last["moves"], game.match.round) == ("skipped", [], 2)


def test_n8_if_the_last_one_awaited_leaves_the_answers_count():
    game = Never().announce()
    game.act("p2", "answer", have=True)
    game.act("p3", "leave")
    assert [move["player_id"] for move in game.last["moves"]] == ["p2"]


def test_n8_the_last_to_stay_wins():
    game = Never(2).announce()
    game.act("p2", "leave")
    assert game.places == {"p1": 1, "p2": 2}


def test_n9_the_silent_do_not_move_and_announcing_restarts_the_clock():
    game = Never(schedule=HOURLY)
    first = game.match.deadline
    game.now += (first - game.now) / 2
    assert game.announce().match.deadline == first + (first - game.now)
    game.act("p2", "answer", have=True)
    game.reach_deadline()
    assert ([m["player_id"] for m in game.last["moves"]], game.last["unanswered"]) == (
        ["p2"],
        ["p3"],
    )


def test_n9_a_match_pauses_once_deadlines_have_skipped_everybody_in_a_row():
    game = Never(schedule=HOURLY)
    game.reach_deadline()
    game.reach_deadline()
    game.round()  # A sign of life starts the count again.
    assert [game.reach_deadline().match.paused for _ in range(3)] == [False, False, True]
    assert game.match.deadline is None
    game.take(clock.resume(game.match, game.now))
    assert not game.reach_deadline().match.paused


@pytest.mark.parametrize(
    ("drinks", "marked"), [("none", []), ("off_null", [0]), ("on_ace", [4]), ("both", [0, 4])]
)
def test_n10_drinks_are_marked(drinks, marked):
    game = Never(2, coins=1, rating="adult", drinks=drinks).until_out("p2")
    moves = [m for event in game.feed(type="round_closed") for m in event["summary"]["moves"]]
    assert [number for number, move in enumerate(moves) if move["drink"]] == marked
    assert all(a["to_tile"] == b["from_tile"] for a, b in pairwise(moves))


@pytest.mark.parametrize("rating", ["family", "teen"])
def test_n10_drinks_need_the_adult_rating(rating):
    with pytest.raises(ValidationError, match="needs the rating adult"):
        Never(rating=rating, drinks="both")


def test_n11_an_early_end_places_by_fewest_moves():
    game = Never(5).round("p2", "p3").round("p3")
    game.act("p5", "leave")
    game.announce().act("p1", "answer", have=True)
    game.finish()
    assert game.places == {"p1": 1, "p4": 1, "p2": 3, "p3": 4, "p5": 5}
    assert game.match.result.winners == ("p1", "p4")
    assert len(game.verify()) == 2


def test_n11_the_match_ends_after_2000_rounds():
    game = Never(2).round("p2")
    while game.match.status == "active":
        game.close()
    assert (game.match.round, game.places) == (2000, {"p1": 1, "p2": 2})


@pytest.mark.parametrize(("players", "sets"), [(2, 1), (3, 1), (4, 2), (50, 17)])
def test_tile_sets(players, sets):
    assert Never(players).view()["state"]["tile_sets"] == sets


def test_reopening_keeps_the_statement_and_departures_and_asks_again():
    game = Never(4).round("p2", "p3").announce("been to sea")
    game.act("p4", "leave")
    game.reopen(1)
    state = game.view()["state"]
    assert (state["statement"], state["waiting_for"]) == ("flown a kite", ["p2", "p3"])
    assert (state["out"], game.state.tracks["p2"]) == (["p4"], starting_track(6))
    assert [e["player_id"] for e in game.feed(type="actions_voided")] == ["p2"]


def test_reopening_brings_back_whom_the_round_put_out():
    game = Never(2, coins=1).until_out("p2")
    game.reopen(game.match.round)
    assert (game.match.status, game.state.still_in) == ("active", ["p1", "p2"])


def test_a_round_whose_announcer_has_left_cannot_be_reopened():
    game = Never(4).round("p2")
    assert game.view()["reopenable_round"] == 1
    game.act("p1", "leave")
    assert game.view()["reopenable_round"] is None
    with refused("not_allowed"):
        game.reopen(1)


def test_a_late_answer_or_veto_does_not_count_for_the_statement_that_took_its_rounds_place():
    game = Never().round().announce("first")
    game.reopen(1)
    game.close()
    game.announce("second")
    with refused("wrong_round"):
        game.act("p3", "answer", have=True, statement="first")
    with refused("wrong_round"):
        game.act("p3", "veto", statement="first")
    game.act("p3", "answer", have=True, statement="second")


def test_announcing_keeps_a_deadline_that_the_host_set_on_a_manual_schedule():
    game = Never()
    deadline = game.now + outages.OUTAGE
    game.take(clock.move_deadline(game.match, 1, deadline, game.now))
    assert game.announce().match.deadline == deadline


def test_a_new_token_clears_the_seats_open_answer():
    game = Never().announce()
    game.act("p2", "answer", have=True)
    game.take(seats.replace_token(game.match, "p2"))
    assert game.view(seat("p2"))["state"]["you"] == {"answer": None}
    assert game.state.unanswered == ["p2", "p3"]
