"""Inboxes: webhooks that are fetched."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from atua_api.delivery.events import WebhookEvent
from atua_api.delivery.inboxes import fetching, registry
from atua_api.operations.declaring import Request, Routes
from atua_api.operations.paging import Page, Paging, short_list
from atua_api.service.vault import STREAM_ID
from atua_api.service.visits import Who
from atua_api.store.items import ApiKey, EventId, Scope, StoredInbox
from atua_engine.errors import Code
from atua_engine.model import Input, Model, StreamId

routes = Routes("Inboxes")
_INBOX = "/v1/inboxes/{name}"
_UNUSABLE = (Code.NOT_FOUND, Code.WRONG_STATUS)


class NewInbox(Input):
    scope: Scope = Field(
        "public", description="A spectator's feed, or the API key's with all its secrets."
    )


class Inbox(Model):
    name: str
    scope: Scope
    status: Literal["active", "disabled"]
    created_at: datetime
    last_fetched_at: datetime | None = Field(description="It may be ten minutes behind.")


class InboxList(Page):
    data: list[Inbox]


def _shown(request: Request, inbox: StoredInbox) -> Inbox:
    status = "disabled" if registry.is_disabled(inbox, request.runtime.now()) else "active"
    return Inbox.model_validate({**dict(inbox), "status": status})


@routes.add(f"PUT {_INBOX}", Who.OWNER, refusals=(Code.NOT_ALLOWED, Code.RATE_LIMITED))
def make_inbox(request: Request, api_key: ApiKey, name: str, body: NewInbox) -> Inbox:
    """Make an inbox, unless it is there

    It gets every later event of your matches and seasons. You can have 10. One that nobody fetches
    for 30 days is disabled.
    """
    return _shown(request, registry.make(request.runtime, api_key.owner, name, body.scope))


class Fetch(Input):
    limit: int = Field(100, ge=1, le=200, description="The most events to give.")


class InboxPage(Model):
    data: list[WebhookEvent]
    has_more: bool


@routes.add(f"GET {_INBOX}/events", Who.OWNER, refusals=_UNUSABLE)
def fetch_inbox(request: Request, api_key: ApiKey, name: str, query: Fetch) -> InboxPage:
    """Fetch the events that are not yet acknowledged

    They are in order within each match or season. Those take turns, within a page and across
    pages, so one that is never acknowledged holds up only itself.
    """
    inbox = registry.working(request.runtime, api_key.owner, name)
    registry.note_fetch(request.runtime, api_key.owner, inbox)
    events, has_more = fetching.page(request.runtime, inbox, query.limit)
    return InboxPage(data=events, has_more=has_more)


class Acknowledgement(Input):
    through: dict[
        Annotated[StreamId, Field(pattern=f"^{STREAM_ID}$")],
        Annotated[EventId, Field(pattern=r"^e_[1-9][0-9]{0,7}_[1-9][0-9]{0,7}$")],
    ] = Field(max_length=100, description="The last event that is done with, by match or season.")


@routes.add(f"POST {_INBOX}/ack", Who.OWNER, status=204, refusals=_UNUSABLE)
def acknowledge_inbox(request: Request, api_key: ApiKey, name: str, body: Acknowledgement) -> None:
    """Acknowledge events, so that they do not come again

    Repeating it, or naming an earlier event, changes nothing.
    """
    inbox = registry.working(request.runtime, api_key.owner, name)
    fetching.acknowledge(request.runtime, inbox, body.through)


@routes.add("GET /v1/inboxes", Who.OWNER)
def list_inboxes(request: Request, api_key: ApiKey, query: Paging) -> InboxList:
    """List your inboxes, with their state"""
    inboxes = registry.of(request.runtime, api_key.owner)
    return short_list(InboxList, {name: _shown(request, inboxes[name]) for name in inboxes}, query)


@routes.add(f"DELETE {_INBOX}", Who.OWNER, status=204, refusals=(Code.NOT_FOUND,))
def delete_inbox(request: Request, api_key: ApiKey, name: str) -> None:
    """Remove an inbox, with the events that it holds"""
    registry.remove(request.runtime, api_key.owner, name)
