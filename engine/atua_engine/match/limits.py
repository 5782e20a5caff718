"""How much a seat and the host can do in one match, and how far the host can go back."""

from atua_engine import allowances
from atua_engine.errors import Code, Refusal
from atua_engine.match import game_files
from atua_engine.match.state import Match, Undoable
from atua_engine.model import PlayerId

ACTIONS_IN_A_ROUND = 200
# If a game keeps every action, a round's must fit into one stored item. The seats share this.
SEATS_CHARACTERS_IN_A_ROUND = 200_000
HOSTS_CHARACTERS_IN_A_ROUND = 20_000
# An export lists each intervention, and the longest match's must fit into one Lambda answer.
MAX_INTERVENTIONS = 500
# Striking a round rewrites each of its earlier closes, all in one transaction.
MAX_REOPENINGS = 20


def may_take(match: Match, player: PlayerId, action_type: str) -> bool:
    has_room = has_bytes_left(match, player) and has_room_in_round(match, player)
    return has_room or action_type in match.rules.unlimited_actions


def has_bytes_left(match: Match, who: str) -> bool:
    return allowances.has_room(match.usage.allowance, who)


def has_room_in_round(match: Match, player: PlayerId) -> bool:
    if match.so_far.actions_taken.get(player, 0) >= ACTIONS_IN_A_ROUND:
        return False
    return _characters_kept(match, player) < SEATS_CHARACTERS_IN_A_ROUND / len(match.players)


def host_has_room_in_round(match: Match) -> bool:
    return _characters_kept(match, None) < HOSTS_CHARACTERS_IN_A_ROUND


def check_intervention(match: Match) -> None:
    if match.usage.interventions >= MAX_INTERVENTIONS:
        used_up = f"A host can intervene {MAX_INTERVENTIONS} times in one match."
        raise Refusal(Code.NOT_ALLOWED, used_up)


def check_reopening(match: Match, *, blind: bool) -> Undoable:
    """Returns the close that the host can undo, or raises a `Refusal`."""
    close = match.undoable
    game_files.check_blind_host(match, blind=blind, what="reopen a round")
    if match.settled:
        raise Refusal(Code.NOT_ALLOWED, "The match is settled.")
    if close is None and match.so_far.reopenings:
        raise Refusal(Code.NOT_ALLOWED, "Only one close can be undone.")
    if close is None:
        raise Refusal(Code.NOT_ALLOWED, "What was said in it has been struck out.")
    if close.reopenings >= MAX_REOPENINGS:
        raise Refusal(Code.NOT_ALLOWED, f"It has been reopened {MAX_REOPENINGS} times.")
    check_intervention(match)
    if match.season and match.season.eliminated:  # L5
        name = match.names[match.season.eliminated[0]]
        raise Refusal(Code.NOT_ALLOWED, f"{name} is out of the season.")
    if bar := match.rules.repairs.bar_to_reopening(match.state):
        raise Refusal(Code.NOT_ALLOWED, bar)
    if blind and match.status == "finished" and match.traits.keeps_secrets:
        hint = "The API key can reopen it."
        raise Refusal(Code.FORBIDDEN, "The end has shown you the secrets.", hint=hint)
    return close


def _characters_kept(match: Match, player: PlayerId | None) -> int:
    return sum(len(each.stored()) for each in match.so_far.played if each.player_id == player)
