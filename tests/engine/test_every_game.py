"""What every registered game must do. No game is named here."""

import copy
from contextlib import suppress
from datetime import timedelta
from random import Random

import pytest

from atua_engine import clock, lobby, rounds
from atua_engine.errors import Refusal
from atua_engine.game import Person
from atua_engine.games import GAMES
from tests.support.referee import BLIND_HOST, SPECTATOR, Referee, seat

SEEDS = range(12)
MOST_STEPS = 5000


@pytest.fixture(params=list(GAMES))
def game(request):
    return GAMES[request.param]


def started(game, rng, **options):
    settings = dict(game.short_match) if rng.random() < 0.5 else {}
    seats = game.seats(game.shapes.settings.model_validate(settings))
    return Referee(game.id, rng.choice(seats[:5]), settings, seed=rng.random(), **options)


def offers(referee, player):
    return referee.view(seat(player))["legal_actions"]


def random_move(referee, rng):
    """Mostly what the round waits for, and sometimes anything else that is offered."""
    waiting = referee.view()["waiting_for"]
    if not waiting:
        return referee.close()
    player = rng.choice(waiting)
    offer = offers(referee, player)[0]
    if rng.random() < 0.05 and (anything := offers(referee, other := rng.choice(referee.players))):
        player, offer = other, rng.choice(anything)
    return referee.take(referee.step_for(player, referee.match.rules.improvise(offer, rng)))


def positions(referee, rng, move=random_move):
    for _ in range(MOST_STEPS):
        if referee.match.status == "finished":
            return
        yield
        move(referee, rng)
    pytest.fail("the match did not end")


@pytest.mark.parametrize("seed", SEEDS)
def test_random_play_ends_survives_storage_and_replays(game, seed):
    rng = Random(seed)
    referee = started(game, rng)
    assert sum(1 for _ in positions(referee, rng)) > 0
    assert len(referee.verify()) == referee.match.round
    standings = referee.view(SPECTATOR)["result"]["standings"]
    assert sorted(row["player_id"] for row in standings) == sorted(referee.players)
    assert not any(offers(referee, player) for player in referee.players)


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_everything_offered_is_accepted_and_nothing_else(game, seed):
    rng = Random(seed)
    referee, samples = started(game, rng), {}
    for _ in positions(referee, rng):
        for player in referee.players:
            offered = {offer["type"]: offer for offer in offers(referee, player)}
            for type, offer in offered.items():
                samples[type] = game.improvise(offer, rng)
                referee.step_for(player, samples[type])
            for type, sample in samples.items():
                current = {**sample, "round": referee.match.round} if "round" in sample else sample
                if type not in offered or current != sample:
                    with pytest.raises(Refusal):
                        referee.step_for(player, sample if type in offered else current)


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_one_players_secrets_change_nothing_for_the_others(game, seed):
    rng = Random(seed)
    referee, compared = started(game, rng), 0
    for _ in positions(referee, rng):
        player = rng.choice(referee.players)
        others = [SPECTATOR, BLIND_HOST, *(seat(p) for p in referee.players if p != player)]
        for offer in (o for o in offers(referee, player) if o["type"] in game.secret_actions):
            worlds = [copy.copy(referee), copy.copy(referee)]
            for world in worlds:
                world.events, world.records = [], {}
                world.take(world.step_for(player, game.improvise(offer, rng)))
            if not any(world.records for world in worlds):
                one, other = ([(w.view(v), w.feed(v)) for v in others] for w in worlds)
                assert one == other
                compared += 1
    assert compared or not game.secret_actions or len(referee.players) == 2


def host_or_player_move(referee, rng):
    match, player = referee.match, rng.choice(referee.players)
    referee.now = now = referee.now + timedelta(minutes=rng.choice([0, 0, 1, 7]))
    if step := clock.tick(match, now):
        referee.take(step)
    elif rng.random() < 0.75:
        random_move(referee, rng)
    else:
        commands = [
            lambda: clock.pause(match, now),
            lambda: clock.resume(match, now),
            lambda: clock.move_deadline(match, match.round, now + timedelta(minutes=9), now),
            lambda: rounds.close_by_host(match, match.round, now),
            lambda: rounds.reopen(match, match.round - 1, "A slip", referee.before, now),
            lambda: lobby.substitute(match, player, Person(name=f"Stand-in {rng.random()}")),
            lambda: lobby.replace_token(match, player),
            lambda: lobby.remove_player(match, player, "host", now),
            lambda: rounds.finish(match),
        ]
        with suppress(Refusal):
            referee.take(rng.choices(commands, [9, 9, 9, 9, 25, 9, 9, 1, 1])[0]())
    if referee.match.status == "finished" and rng.random() < 0.5:
        with suppress(Refusal):
            referee.reopen(referee.match.round)


@pytest.mark.parametrize("seed", range(40))
def test_host_commands_mixed_with_play_keep_the_invariants_and_the_replay(game, seed):
    rng = Random(seed)
    schedule = {"type": "interval", "seconds": 1200}
    referee = started(game, rng, schedule=schedule, close_early=rng.random() < 0.5)
    for _ in positions(referee, rng, host_or_player_move):
        match = referee.match
        assert (match.deadline is None) == match.paused
        assert list(referee.records) == list(range(1, match.round))
        if round := referee.view()["reopenable_round"]:
            rounds.reopen(match, round, "As offered", referee.before, referee.now)
        assert all(offers(referee, player) for player in referee.view()["waiting_for"])
    closes, reopenings = (referee.feed(SPECTATOR, t) for t in ("round_closed", "round_reopened"))
    assert len(referee.verify()) == len(closes) - len(reopenings)
    assert (referee.match.deadline, referee.match.paused) == (None, False)
