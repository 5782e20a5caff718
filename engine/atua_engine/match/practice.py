"""A practice: a short match for one newcomer, whose other seats a front end plays as bots."""

from dataclasses import replace
from datetime import datetime
from random import Random

from atua_engine.game import MAX_NAME, AnyGame
from atua_engine.match import lobby
from atua_engine.match.step import Step
from atua_engine.model import MatchId

_NAMES = ("Newcomer", "Bot Ada", "Bot Max")


def begin(match_id: MatchId, rules: AnyGame, rng: Random, now: datetime) -> Step:
    """Creates a practice and starts it at once, so that it cannot be made into a real match."""
    count = min(rules.players, key=lambda players: abs(players - len(_NAMES)))
    names = [*_NAMES, *(f"Bot {number}" for number in range(len(_NAMES), count))][:count]
    settings = rules.shapes.settings.model_validate(rules.words.short_match)
    wanted = lobby.NewMatch.model_validate(
        {
            "game": rules.id,
            "name": f"Practice: {rules.title}"[:MAX_NAME],
            "settings": dict(rules.words.short_match),
            "schedule": {"type": "manual"},
            "close_early": True,
            "blind_host": not rules.traits(settings).is_judged_by_host,
            "players": [{"name": name} for name in names],
        }
    )
    made = lobby.create(match_id, wanted, wanted.players, now, from_publishable_key=True)
    started = lobby.start(made.with_options(is_practice=True).match, count, rng, now)
    return replace(started, notices=(*made.notices, *started.notices))
