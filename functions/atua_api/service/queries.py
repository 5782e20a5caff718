"""What a visitor is shown of a match."""

from atua_api.service import abilities, credentials, cycle, history
from atua_api.service.commands.base import MatchVisit
from atua_api.service.runtime import Runtime
from atua_api.store import items
from atua_engine.match import briefing as briefings
from atua_engine.match import views
from atua_engine.match.briefing import Briefing
from atua_engine.match.replay import Export
from atua_engine.match.views import MatchView


def view(runtime: Runtime, visit: MatchVisit) -> MatchView:
    head = visit.head
    code = credentials.of(runtime, head, items.GUESTS) if head.match.takes_guests else None
    return views.view(head.match, visit.viewer, code, head.expires_at)


def briefing(visit: MatchVisit, view: MatchView) -> Briefing:
    return briefings.briefing(
        visit.head.match, view, abilities.of(visit, view), blind=visit.viewer.blind
    )


def export(runtime: Runtime, visit: MatchVisit) -> Export:
    return cycle.read(runtime, visit, lambda now: history.export(runtime, now.head, now.viewer))


def is_awaited(visit: MatchVisit) -> bool:
    return briefings.is_awaited(visit.head.match, visit.viewer.player_id)
