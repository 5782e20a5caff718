"""Draws the player who announces first (N1)."""

from collections.abc import Sequence
from random import Random

from atua_engine.game import Code, Refusal
from atua_engine.games.i_never.state import Draws
from atua_engine.model import PlayerId

COIN_VALUES = range(6)


def draw(players: Sequence[PlayerId], rng: Random) -> Draws:
    draws = []
    while len(players) > 1:
        # Each flips from a different player's coins, so the flips are independent.
        draws.append({player: rng.choice(COIN_VALUES) for player in players})
        players = _lowest(draws[-1])
    return tuple(draws)


def starter(players: Sequence[PlayerId], draws: Draws) -> PlayerId:
    for flips in draws:
        fair = set(flips) == set(players) and all(v in COIN_VALUES for v in flips.values())
        if len(players) == 1 or not fair:
            raise Refusal(Code.NOT_ALLOWED, "The starting draw does not fit the roster.")
        players = _lowest(flips)
    if len(players) > 1:
        raise Refusal(Code.NOT_ALLOWED, "The starting draw ends in a tie.")
    return players[0]


def _lowest(flips: dict[PlayerId, int]) -> list[PlayerId]:
    return [player for player, value in flips.items() if value == min(flips.values())]
