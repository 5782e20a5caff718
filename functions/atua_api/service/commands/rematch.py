"""A rematch, and everybody's way into it."""

from atua_api.service import access, credentials, cycle, keys
from atua_api.service.access import Claim, Visit
from atua_api.service.commands.base import MatchVisit
from atua_api.service.cycle import Command, Done, Plan
from atua_api.service.runtime import Runtime
from atua_api.service.vault import Token
from atua_api.store import items, matches
from atua_api.store.matches import MatchHead
from atua_engine.errors import Refusal
from atua_engine.match import ending
from atua_engine.model import MatchId


class Rematch(Command):
    def plan(self, runtime: Runtime, visit: MatchVisit) -> Plan:
        old, store, now = visit.head, runtime.store, visit.now
        ended, lobby = ending.rematch(old.match, MatchId(runtime.new_id(MatchHead)), now)
        new = MatchHead(
            match=lobby.match,
            invitation=credentials.first_invitation(runtime, lobby.match.id),
            expires_when_idle=old.from_publishable_key,
            **old.lineage,
        )
        holders = {items.HOST, items.SPECTATOR, *new.people} - set(old.taken_by_blind_host)
        moving_on = {holder: old.generations.get(holder, 0) for holder in sorted(holders)}
        return Plan(
            [
                matches.change(store, old, old.but(moving_on=moving_on), ended, now),
                matches.change(store, None, new, lobby, now),
            ],
            also=keys.count_a_descendant(store, old, now, by_key=visit.authority == "api_key"),
        )


def as_created(runtime: Runtime, visit: MatchVisit) -> Done[MatchHead]:
    """The rematch and its first credentials, for the host who has just made it."""
    head = runtime.streams.load(_next_id(visit))
    if not isinstance(head, MatchHead):
        raise access.no_such_match()
    # Each player fetches their own. Even where no secret outlasts a round, one would show the next.
    seats = [] if visit.viewer.blind else [player.id for player in visit.head.match.staying]
    if any(head.generation(holder) != 0 for holder in (*items.SHARED_HOLDERS, *seats)):
        raise Refusal("unauthorized", "A credential that this request gave has been replaced.")
    granted = {h: credentials.of(runtime, head, h) for h in (*items.SHARED_HOLDERS, *seats)}
    return Done(Visit(head, visit.viewer, visit.now, visit.claim), granted)


def next_place(runtime: Runtime, visit: MatchVisit) -> tuple[MatchVisit, str]:
    """The rematch as the caller finds it, and their token for it."""
    if visit.proxy:
        raise Refusal("forbidden", "Each player has to ask for their own place.")
    holder = visit.viewer.player_id or visit.viewer.role
    token = Token(_next_id(visit), holder, 0)
    head, is_key = runtime.streams.load(token.stream_id), visit.authority == "api_key"
    moves_on = is_key or visit.head.moving_on.get(holder) == visit.head.generation(holder)
    if not moves_on or head is None or head.generation(holder) != 0:
        raise Refusal(
            "not_found",
            "This token leads to no place in the rematch.",
            hint="Ask the host for a link.",
        )
    return cycle.enter(runtime, Claim(token, token.stream_id, "anyone")), runtime.vault.write_token(
        token
    )


def _next_id(visit: MatchVisit) -> MatchId:
    if next_id := visit.head.match.next_match_id:
        return next_id
    raise Refusal("not_found", "This match has no rematch.")
