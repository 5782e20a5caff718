"""Whatever a season shows or holds of its match changes in the same commit as that match."""

from collections.abc import Sequence
from datetime import datetime
from random import Random

from atua_api.service.access import no_such_match
from atua_api.service.runtime import Runtime
from atua_api.store import matches, seasons
from atua_api.store.heads import Head
from atua_api.store.matches import MatchHead
from atua_api.store.seasons import SeasonHead
from atua_api.store.store import LostRace
from atua_api.store.streams import Change
from atua_engine.match import clock, ending, lobby
from atua_engine.model import MatchId
from atua_engine.season import matches as rules
from atua_engine.season.state import SeasonStep


def season_of(runtime: Runtime, head: MatchHead) -> SeasonHead:
    season = head.season_id and runtime.streams.load(head.season_id)
    if not isinstance(season, SeasonHead):
        raise no_such_match()
    return season


def match_of(runtime: Runtime, match_id: MatchId) -> MatchHead:
    """One that its season was read with. If it is gone, so is that version of the season."""
    head = runtime.streams.load(match_id)
    if not isinstance(head, MatchHead):
        raise LostRace
    return head


def following(
    runtime: Runtime, before: MatchHead, after: MatchHead, now: datetime
) -> list[Change[Head]]:
    """The season's change that goes with this one of its match, if any does."""
    if rules.summary(before.match) == rules.summary(after.match):
        return []
    season = season_of(runtime, after)
    return [
        seasons.change(season, season, rules.follow(SeasonStep(season.season), after.match), now)
    ]


def start(
    runtime: Runtime, head: MatchHead, seats: int | None, rng: Random, now: datetime
) -> Sequence[Change[Head]]:
    """Settles what holds the players' garnets, and takes them in."""
    head.match.require("lobby")
    season, store = season_of(runtime, head), runtime.store
    step, settled = SeasonStep(season.season), []
    for match_id in rules.to_settle_before(season.season, head.match):
        other = match_of(runtime, match_id)
        if other.match.settled or other.match.status != "finished":
            raise LostRace
        ended = ending.settle(other.match)
        settled.append(matches.change(store, other, other, ended, now))
        step = rules.follow(step, ended.match)
    step, staked = rules.stake(step, head.match)
    started = lobby.start(staked, seats, rng, now)
    return [
        matches.change(store, head, head, started, now),
        *settled,
        seasons.change(season, season, rules.follow(step, started.match), now),
    ]


def without(runtime: Runtime, head: MatchHead) -> list[Change[Head]]:
    """The season's change as this match is deleted, unless the season has gone first."""
    season = head.season_id and runtime.streams.load(head.season_id)
    if not isinstance(season, SeasonHead):
        return []
    step, now = SeasonStep(season.season), runtime.now()
    if head.rules and head.match.status == "finished" and clock.is_overdue(head.match, now):
        step = rules.follow(step, ending.settle(head.match).match)  # The schedule is late.
    return [seasons.change(season, season, rules.forget(step, head.match), now)]
