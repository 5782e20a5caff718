"""After the end: making a result final, and playing again."""

from datetime import datetime

from atua_engine.allowances import ByteAllowance
from atua_engine.errors import Refusal
from atua_engine.events import public
from atua_engine.match.events import MatchCreated, MatchSettled, PlayerJoined, RematchMade
from atua_engine.match.refusals import or_else
from atua_engine.match.state import Match, Step
from atua_engine.model import MatchId

_CARRIED_OVER = (
    *("game", "name", "settings", "schedule", "close_early", "blind_host", "metadata"),
    *("remind_before", "players_ever"),
)


@or_else("nothing has changed")
def settle(match: Match) -> Step:
    match.require("finished")
    if match.settled:
        raise Refusal("wrong_status", "The match is already settled.")
    return Step(match.but(made_final=True, undoable=None)).telling(public(MatchSettled()))


@or_else("no rematch was made")
def rematch(match: Match, next_id: MatchId, now: datetime) -> tuple[Step, Step]:
    """What becomes of this match, and the new lobby, in which everybody keeps their id."""
    match.require_own_people()
    match.require("finished")
    if match.next_match_id:
        raise Refusal("not_allowed", "This match has its rematch already.")
    players = tuple(player.but(joined_late=None) for player in match.staying)
    same = {name: getattr(match, name) for name in _CARRIED_OVER}
    same["allowance"] = match.allowance and ByteAllowance()
    lobby = Step(Match(id=next_id, created_at=now, players=players, **same)).telling(
        public(MatchCreated(game=match.game, name=match.name)),
        *(public(PlayerJoined(player_id=player.id, name=player.name)) for player in players),
    )
    ended = Step(match) if match.settled else settle(match)
    return ended.changing(next_match_id=next_id).telling(
        public(RematchMade(match_id=next_id))
    ), lobby
