"""What everybody in a match does: look, act, and follow the events."""

from typing import Annotated

from aws_lambda_powertools.event_handler import Response

from atua_api.http.calls import MatchCall, StreamCall
from atua_api.http.dispatch import unless_known
from atua_api.http.operations import Routes
from atua_api.http.paging import Page, Paging
from atua_api.service import cycle, queries
from atua_api.service.commands.play import Act
from atua_api.store import feed, items
from atua_api.store.feed import Event
from atua_api.store.heads import Head
from atua_engine.game import Action
from atua_engine.match.briefing import Briefing
from atua_engine.match.views import MatchView

routes = Routes("Play", "/v1/matches/{match_id}")


class EventList(Page):
    data: list[Event]
    next_cursor: str


@routes.add("GET", "anyone", has_etag=True)
def get_match(call: MatchCall) -> Annotated[Response[str], MatchView]:
    """See the match

    Send the `ETag` back as `If-None-Match` to get 304 while nothing has changed for you.
    """
    return unless_known(call, queries.view(call.runtime, call.visit))


@routes.add("GET /briefing", "anyone", has_etag=True)
def get_briefing(call: MatchCall) -> Annotated[Response[str], Briefing]:
    """Be briefed

    The view in words, with a form for each action: all that a front end needs to run a game that it
    has never heard of. Whatever a player's form allows is accepted, blank text aside.
    """
    return unless_known(call, queries.briefing(call.visit, queries.view(call.runtime, call.visit)))


@routes.add(
    "POST /actions",
    "player",
    refusals=("wrong_status", "wrong_round", "not_allowed", "invalid_target", "rate_limited"),
)
def act(call: MatchCall, body: Action) -> MatchView:
    """Take an action

    The briefing has a form for each that you can take now, and the view's `legal_actions` an offer.
    """
    return call.view_after(Act(action=body))


@routes.add("GET /events", "anyone")
def list_events(call: MatchCall, query: Paging) -> EventList:
    """Follow the events

    Those that you may see, oldest first. Poll with the last `next_cursor`, and you miss none and
    see none twice. A cursor is good only for the role that it was given to.
    """
    return events_page(call, query)


def events_page(call: StreamCall[Head], query: Paging) -> EventList:
    after = query.after or items.BEGINNING
    events, has_more = cycle.read(
        call.runtime,
        call.visit,
        lambda visit: feed.page(call.runtime.store, visit.head, visit.viewer, after, query.limit),
    )
    return EventList(data=events, has_more=has_more, next_cursor=events[-1].id if events else after)
