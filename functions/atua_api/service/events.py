"""Events as a caller receives them: the log's facts, with their words."""

from datetime import datetime
from typing import NamedTuple

from pydantic import Field, SerializeAsAny

from atua_api.service.kinds import kind_of
from atua_api.service.visits import Visit
from atua_api.store import feed
from atua_api.store.feed import Seen
from atua_api.store.heads import Head
from atua_api.store.items import EventId
from atua_engine.callers import NamedHost
from atua_engine.events import Audience, EventData
from atua_engine.model import Model, PersonId, omitted_when_none

# A page of the longest explanations would not fit into a Lambda answer.
_PAGE_BYTES = 1_000_000


class Recipient(Model):
    id: PersonId
    external_id: str | None


class WebhookAudience(Model):
    """Who may see an event besides the host: everybody, or these players."""

    public: bool
    players: list[Recipient]


class Event(Model):
    id: EventId
    type: str
    at: datetime
    round: int
    data: SerializeAsAny[EventData]
    text: str = Field(description="Plain English, the same for all who may see the event.")
    notable: bool = Field(description="It is worth a message to somebody who is not looking.")
    by: NamedHost | None = omitted_when_none("The host who caused it, if they have a name.")
    audience: WebhookAudience | None = omitted_when_none("Only a host's feed has it.")


class Worded(NamedTuple):
    event: Event
    json: str


# The events that were worded for one viewer, so that other viewers of that moment can reuse them.
Wordings = dict[object, Worded]


def shown(head: Head, seen: Seen, *, with_audience: bool) -> Event:
    event = seen.event
    data, text, notable = kind_of(head).tell(head, seen.commit, event)
    return Event(
        id=seen.id,
        type=event.type,
        at=seen.commit.at,
        round=event.round,
        data=data,
        text=text,
        notable=notable,
        by=seen.commit.by(event),
        audience=audience_of(head, event.audience) if with_audience else None,
    )


def audience_of(head: Head, audience: Audience) -> WebhookAudience:
    people = head.people if audience.players else {}
    players = [Recipient(id=id, external_id=people[id]) for id in audience.players if id in people]
    return WebhookAudience(public=audience.everybody, players=players)


def page(
    visit: Visit,
    after: str,
    limit: int,
    most_bytes: int = _PAGE_BYTES,
    wordings: Wordings | None = None,
) -> tuple[list[Worded], bool]:
    """Returns the caller's next events, and whether there are more."""
    head, caller, wordings = visit.head, visit.caller, {} if wordings is None else wordings
    events: list[Worded] = []
    size = 0
    for seen in feed.events_after(visit.runtime.store, head, caller, after, expected=limit):
        key = (seen.id, seen.commit.version, seen.number, caller.is_host)
        if key not in wordings:
            event = shown(head, seen, with_audience=caller.is_host)
            wordings[key] = Worded(event, event.model_dump_json())
        events.append(wordings[key])
        size += len(events[-1].json.encode())
        if len(events) == limit or size > most_bytes:
            break
    return events, bool(events) and events[-1].event.id != head.last_event(caller)
