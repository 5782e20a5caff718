"""The host's actions within a game's rules."""

from collections.abc import Sequence
from datetime import datetime

from atua_engine import allowances
from atua_engine.errors import Refusal
from atua_engine.game import RoundAction
from atua_engine.match import rounds
from atua_engine.match.records import PlayedAction
from atua_engine.match.refusals import or_else
from atua_engine.match.state import Match, Step

# Of one round, in a game that keeps every action. They must fit beside the players'.
MAX_KEPT_CHARACTERS = 20_000


def offers(match: Match, *, blind: bool) -> Sequence[str]:
    has_bytes_left = allowances.has_room(match.allowance, allowances.HOST)
    if match.status != "active" or not has_bytes_left or not _has_room(match):
        return ()
    hosting = match.rules.hosting
    return [t for t in hosting.offers(match.position) if not blind or t in hosting.blind_actions]


def require_some(match: Match) -> None:
    if not match.rules.shapes.host_action:
        raise Refusal("not_allowed", "This game has no actions for the host.")


@or_else("nothing was done")
def act(match: Match, action: RoundAction, now: datetime, *, blind: bool = False) -> Step:
    rules = match.rules
    require_some(match)
    if blind and action.type not in rules.hosting.blind_actions:
        raise Refusal("forbidden", "Only a host who is not blind can do this.")
    match.require_round(action.round)
    match.require_players_in(action)
    match = match.but(allowance=allowances.charged(match.allowance, allowances.HOST, action))
    if not _has_room(match):
        raise Refusal(
            "not_allowed", f"The host has done all that fits into this {rules.words.round_name}."
        )
    move, played = rules.hosting.act(match.position, action), match.played
    if rules.recorder is None:
        played = (
            *played,
            PlayedAction(player_id=None, action=action.model_dump(mode="json"), entered_by=None),
        )
    return rounds.make_move(Step(match.but(played=played)), move, now)


def _has_room(match: Match) -> bool:
    kept = sum(len(played.stored()) for played in match.played if played.player_id is None)
    return kept < MAX_KEPT_CHARACTERS
