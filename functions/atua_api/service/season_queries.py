"""What a visitor is shown of a season."""

from collections.abc import Iterator
from datetime import datetime

from atua_api.service import abilities, credentials
from atua_api.service.access import Who
from atua_api.service.commands.seasons import SeasonVisit
from atua_api.service.runtime import Runtime
from atua_api.store import feed, items
from atua_api.store.items import EventId
from atua_engine.match.briefing import Briefing
from atua_engine.model import MemberId, Model
from atua_engine.season import briefing as briefings
from atua_engine.season import matches, roster, views
from atua_engine.season.events import EntryMade
from atua_engine.season.views import SeasonView


class LedgerEntry(Model):
    id: EventId
    at: datetime
    member_id: MemberId
    name: str
    asset: str
    amount: int
    balance: int
    reason: str


def view(runtime: Runtime, visit: SeasonVisit) -> SeasonView:
    head = visit.head
    return views.view(
        head.season, visit.viewer, credentials.of(runtime, head, items.GUESTS), head.expires_at
    )


def briefing(visit: SeasonVisit, view: SeasonView) -> Briefing:
    return briefings.briefing(view, abilities.allowed(visit, _operations(visit, view)))


def ledger(
    runtime: Runtime, visit: SeasonVisit, after: str, expected: int = 200
) -> Iterator[LedgerEntry]:
    """The entries in this viewer's feed, read only as far as they are consumed."""
    for seen in feed.events_after(runtime.store, visit.head, visit.viewer, after, expected):
        if seen.event.type == EntryMade.type:
            yield LedgerEntry(id=seen.id, at=seen.entry.at, **seen.event.data)


def _operations(visit: SeasonVisit, view: SeasonView) -> Iterator[tuple[str, Who, object]]:
    season = visit.head.season
    for name in (
        "get_season",
        "get_season_briefing",
        "list_season_events",
        "get_ledger",
        "export_ledger",
    ):
        yield name, "anyone", True
    yield "give", "player", next(briefings.gifts(view), None)
    for name in ("add_entry", "rename_member", "substitute_member", "replace_member_token"):
        yield name, "host", season.members
    for name in (
        "get_season_spectator_token",
        "replace_season_spectator_token",
        "replace_season_join_code",
        "delete_season",
    ):
        yield name, "host", True
    yield "replace_season_host_token", "key", True
    yield "add_member", "host", len(season.members) < roster.MAX_MEMBERS and not season.winner
    yield "remove_member", "host", any(roster.can_remove(season, m) for m in season.members)
    yield "eliminate_member", "host", len(season.still_in) > 1
    yield "reinstate_member", "host", season.out
    yield "create_season_match", "host", matches.has_room(season)
