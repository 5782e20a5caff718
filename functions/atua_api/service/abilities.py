"""Which of the contract's operations a visitor may use on a match now, for the briefing's `can`."""

from collections.abc import Iterable, Iterator

from atua_api.service.access import Visit, Who, passes_as
from atua_api.service.commands.base import MatchVisit
from atua_api.store.heads import Head
from atua_engine.match import host_actions, lobby
from atua_engine.match.views import MatchView


def of(visit: MatchVisit, view: MatchView) -> list[str]:
    return allowed(visit, _operations(visit, view))


def allowed(visit: Visit[Head], operations: Iterable[tuple[str, Who, object]]) -> list[str]:
    by_key = visit.authority == "api_key"
    return [
        operation
        for operation, who, fits in operations
        if fits and passes_as(who, visit.viewer, visit.head, by_key=by_key)
    ]


def _operations(visit: MatchVisit, view: MatchView) -> Iterator[tuple[str, Who, object]]:
    """Each with who may use it, and whether the match is in a state for it."""
    match, rules = visit.head.match, visit.head.match.rules
    in_lobby, active, over = (match.status == status for status in ("lobby", "active", "finished"))
    yield from (
        ("get_match", "anyone", True),
        ("get_briefing", "anyone", True),
        ("list_events", "anyone", True),
    )
    yield "act", "player", view.legal_actions
    yield "get_next_place", "anyone", match.next_match_id and not visit.proxy
    yield "export_match", "reader_of_secrets", over
    yield "export_standings", "reader_of_secrets", over
    if visit.viewer.role != "host":
        yield "remove_player", "player", in_lobby and match.season is None
        return
    is_seating = in_lobby or (active and rules.repairs.can_seat_late)
    yield "act_as_host", "host", host_actions.offers(match, blind=visit.viewer.blind)
    yield "export_round", "sighted_host", not in_lobby and rules.words.has_round_sheet
    yield "settle_match", "host", over and not match.settled
    yield "change_match", "host", True
    yield (
        "remove_player",
        "host",
        match.players and (in_lobby or (active and rules.repairs.can_dismiss)),
    )
    if match.season:
        yield "add_player", "host", in_lobby
    else:
        yield "make_rematch", "host", over and not match.next_match_id
        yield "add_player", "token_giving_host", is_seating and lobby.free_seats(match)
        yield "rename_player", "host", match.players
        yield "substitute_player", "token_giving_host", match.players and not over
        yield "replace_player_token", "token_giving_host", match.players
        yield "get_spectator_token", "host", True
        yield "replace_spectator_token", "host", True
        yield "replace_host_token", "key", True
        yield "replace_join_code", "host", match.takes_guests
    yield "start_match", "host", in_lobby and lobby.can_start(match)
    yield "close_round", "host", active
    yield "pause_match", "host", active and not match.paused
    yield "resume_match", "host", match.paused
    yield "move_deadline", "host", active
    yield "preview_round", "sighted_host", active and rules.shapes.explanation
    yield "reopen_round", "host", view.reopenable_round
    yield "finish_match", "host", active
    yield "reveal_secrets", "host", over and rules.keeps_secrets and not match.revealed
    yield "delete_match", "host", True
