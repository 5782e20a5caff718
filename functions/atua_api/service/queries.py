"""What a visitor is shown of a match."""

from atua_api.service import credentials
from atua_api.service.commands.base import MatchVisit
from atua_api.service.runtime import Runtime
from atua_api.store import items
from atua_engine.match import views
from atua_engine.match.views import MatchView


def view(runtime: Runtime, visit: MatchVisit) -> MatchView:
    head = visit.head
    code = credentials.of(runtime, head, items.GUESTS) if head.match.status == "lobby" else None
    return views.view(head.match, visit.viewer, code, head.expires_at)
