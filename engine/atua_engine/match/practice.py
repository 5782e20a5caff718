"""A practice: a short match for one newcomer, whose other seats a front end plays as bots."""

from datetime import datetime
from random import Random

from pydantic import Field, StrictInt

from atua_engine.errors import Invalid
from atua_engine.game import MAX_NAME
from atua_engine.game.sandbox import Files
from atua_engine.match import lobby, seats
from atua_engine.match.parts import InstalledGame, rules_of
from atua_engine.match.step import Step
from atua_engine.model import Input, Json, MatchId
from atua_engine.validation import validated

_NAMES = ("Newcomer", "Bot Ada", "Bot Max")
_GARNETS_IN_A_FILE = 10


class Practice(Input):
    game: InstalledGame
    recipe: str | None = Field(None, max_length=80, description="One of the game's recipes.")
    settings: Json | None = Field(None, description="Only a key or a host can give them.")
    players: StrictInt | None = Field(None, ge=1, le=20, description="The newcomer counts too.")


def begin(match_id: MatchId, wanted: Practice, files: Files, rng: Random, now: datetime) -> Step:
    """Creates a practice and starts it at once, so that it cannot be made into a real match."""
    rules = rules_of(wanted.game)
    given = wanted.model_dump(include={"game", "recipe", "settings"}, exclude_none=True)
    usual = {} if wanted.recipe else {"settings": dict(rules.words.short_match)}
    pace = {"schedule": {"type": "manual"}, "close_early": True}
    options = validated(lobby.MatchOptions.model_validate, usual | given | pace)
    step = lobby.create(match_id, options, (), now, from_publishable_key=True, files=files)
    match = step.match
    sizes = [size for size in rules.players if seats.can_seat(rules, match.settings, size)]
    count = wanted.players or min(sizes, key=lambda size: abs(size - len(_NAMES)))
    if count not in sizes:
        fault = f"must be a number that can play, from {sizes[0]} to {sizes[-1]}"
        raise Invalid({"/players": fault})
    # Whoever brings their own file is to see its errors and its prints.
    is_sighted = match.traits.is_judged_by_host or wanted.settings is not None
    step = step.changing(settings=seats.settings_for(rules, match.settings, count)).with_options(
        name=f"Practice: {match.title}"[:MAX_NAME],
        blind_host=rules.host_is_always_blind or not is_sighted,
    )
    has_stakes = match.traits.judges_itself and match.most_staked
    for name in [*_NAMES, *(f"Bot {number}" for number in range(len(_NAMES), count))][:count]:
        entry = {"name": name} | ({"garnets": _GARNETS_IN_A_FILE} if has_stakes else {})
        step = seats.seat(step, rules.shapes.entry.model_validate(entry))
    step = step.with_options(is_practice=True)
    return step.then(lobby.start(step.match, count, rng, now))
