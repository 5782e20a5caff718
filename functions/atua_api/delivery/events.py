"""An event as a subscription gets it: with all that a bot needs to pass it on."""

from pydantic import Field

from atua_api.service import events
from atua_api.service.events import Event, WebhookAudience
from atua_api.service.visits import Snapshot
from atua_api.store.feed import Seen
from atua_engine.hosts import HostInfo
from atua_engine.model import SeasonId, StreamId, omitted_when_none


class FullAudience(WebhookAudience):
    hosts: list[HostInfo] = Field(description="The named hosts who may see the event.")


class WebhookEvent(Event):
    match_id: StreamId | None = omitted_when_none("Every event has it but a season's own.")
    season_id: SeasonId | None = omitted_when_none("A season's events and its matches' have it.")
    room: str | None
    from_publishable_key: bool
    metadata: dict[str, str]
    audience: FullAudience


def for_subscribers(stream: Snapshot, seen: Seen) -> WebhookEvent:
    head, audience = stream.head, seen.event.audience
    host = stream.kind.host(head)
    hosts = stream.hosts.shown_to(host) if audience.includes(host) else []
    shown = dict(events.shown(head, seen, with_audience=False))
    shown["audience"] = FullAudience(**dict(events.audience_of(head, audience)), hosts=hosts)
    return WebhookEvent(
        **shown,
        match_id=head.match_id,
        season_id=head.season_id,
        room=head.room,
        from_publishable_key=head.from_publishable_key,
        metadata=head.metadata,
    )
