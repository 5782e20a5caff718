"""Matches of any game, played at random."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import timedelta
from random import Random
from typing import Any

from pydantic import ValidationError

from atua_engine.bots import fill_in
from atua_engine.errors import Refusal
from atua_engine.game import AnyGame
from atua_engine.match import clock, reopening, rounds, seats
from atua_engine.match.step import Step
from atua_engine.model import Json, PlayerId
from atua_engine.people import Person
from atua_engine.testing.referee import Referee

MOST_STEPS = 5000


def started(game: AnyGame, rng: Random, **options: Any) -> Referee:
    """Starts a match from the usual settings, or a recipe. With `files`, one that has a file."""
    recipes = [r.settings for r in game.recipes if r.judges_itself == ("files" in options)]
    choices = recipes if "files" in options else [{}, game.words.short_match, *recipes]
    settings = dict(rng.choice(choices))
    parsed = Referee(game.id, 0, settings, start=False, **options).match.settings
    players = game.seats(parsed)
    roster: list[Json] = [{"name": f"Player {n}"} for n in range(1, rng.choice(players[:5]) + 1)]
    if game.has_purse and game.most_staked(parsed):
        # In a season, some have many garnets and some have none.
        roster = [entry | {"garnets": rng.choice([0, 1, 5, 20])} for entry in roster]
    return Referee(game.id, roster, settings, seed=rng.random(), **options)


def as_offered(referee: Referee, player: PlayerId, action: Json) -> Step:
    """Returns the step of an action that a form allowed. A refusal fails the test."""
    try:
        return referee.step_for(player, action)
    except (Refusal, ValidationError) as refused:
        why = f"{refused.code}: {refused.detail}" if isinstance(refused, Refusal) else str(refused)
    raise AssertionError(
        f"Whatever a form allows must be accepted, but the form of {player} allowed {action}, and"
        f" that was refused ({why}). Narrow the form in `Words.form`, or leave the action out of"
        " `offers`.",
    )


def positions(
    referee: Referee, rng: Random, move: Callable[[Referee, Random], None]
) -> Iterator[None]:
    """Yields before each move, until the match is over."""
    for _ in range(MOST_STEPS):
        if referee.match.status == "finished":
            return
        yield
        move(referee, rng)
    raise AssertionError(f"A match must end, but this one went on for {MOST_STEPS} steps.")


def player_move(referee: Referee, rng: Random) -> None:
    """Takes a random action: mostly the one that the round waits for, and sometimes another."""
    waiting = referee.view()["waiting_for"]
    if not waiting and rng.random() < 0.3 and host_move(referee, rng, ending=True):
        return
    if not waiting and referee.match.awaits_host and rng.random() < 0.8:
        referee.take(clock.resume(referee.match, referee.now))
        return
    if not waiting:
        referee.close()
        return
    player = rng.choice(waiting)
    if not (form := next(iter(referee.forms(player).values()), None)):
        raise AssertionError(
            f"Whoever is in `waiting_for` must be offered an action, but {player} is not.",
        )
    if rng.random() < 0.05 and (anything := referee.forms(other := rng.choice(referee.players))):
        player, form = other, rng.choice(list(anything.values()))
    referee.take(as_offered(referee, player, fill_in(form, rng)))


def host_move(referee: Referee, rng: Random, *, ending: bool) -> bool:
    """Tries a random host action, and returns whether one was offered and accepted."""
    offered = [a for a in referee.briefing()["actions"] if a.get("ends_match", False) == ending]
    if offered:
        with suppress(Refusal, ValidationError):
            referee.take(referee.host_step(fill_in(rng.choice(offered)["schema"], rng)))
            return True
    return False


def host_or_player_move(referee: Referee, rng: Random) -> None:
    match, player = referee.match, rng.choice(referee.players)
    referee.now = now = referee.now + timedelta(minutes=rng.choice([0, 0, 1, 7]))
    if step := clock.tick(match, now):
        referee.take(step)
    elif rng.random() < 0.05:
        host_move(referee, rng, ending=False)
    elif rng.random() < 0.75:
        player_move(referee, rng)
    else:
        entry = match.rules.shapes.entry
        commands: list[tuple[int, Callable[[], Step]]] = [
            (9, lambda: clock.pause(match, now)),
            (9, lambda: clock.resume(match, now)),
            (9, lambda: clock.move_deadline(match, match.round, now + timedelta(minutes=9), now)),
            (9, lambda: rounds.close_by_host(match, match.round, now)),
            (25, lambda: reopening.reopen(match, match.round - 1, "A slip", referee.before, now)),
            (9, lambda: seats.substitute(match, player, Person(name=f"Stand-in {rng.random()}"))),
            (9, lambda: seats.replace_token(match, player)),
            (1, lambda: seats.remove_player(match, player, "host", now)),
            (3, lambda: seats.add_player(match, entry(name=f"Late {rng.random()}"))),
            (1, lambda: rounds.finish(match)),
        ]
        [(_, command)] = rng.choices(commands, [weight for weight, _ in commands])
        with suppress(Refusal):
            referee.take(command())
    if referee.match.status == "finished" and rng.random() < 0.5:
        with suppress(Refusal):
            referee.reopen(referee.match.round)
