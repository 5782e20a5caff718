"""A webhook as a channel: each event is a signed POST, and the endpoint notes its health."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta

from atua_api.delivery.events import for_subscribers
from atua_api.delivery.sending import SLOW_FOR
from atua_api.delivery.subscriptions import NotDelivered, Subscription, TimedOut
from atua_api.delivery.webhooks import endpoints
from atua_api.delivery.webhooks.sender import TIMEOUT, Sender, signed_headers
from atua_api.service.runtime import Runtime
from atua_api.service.visits import Snapshot
from atua_api.store import items
from atua_api.store.feed import Seen
from atua_api.store.heads import Head
from atua_api.store.items import Endpoints, Failure, Owner, StoredEndpoint
from atua_api.store.store import milliseconds
from atua_api.telemetry import logger


def subscriptions(
    runtime: Runtime, sender: Callable[[], Sender], head: Head, registered: Endpoints
) -> Iterator[Subscription]:
    for endpoint in registered.by_id.values():
        if endpoint.status != "disabled" and (endpoint.seasons or head.match_id):
            channel = Webhook(runtime, sender, head.owner, endpoint)
            yield Subscription(endpoint.id, items.SCOPES[endpoint.scope], channel)


@dataclass(frozen=True)
class Webhook:
    runtime: Runtime
    sender: Callable[[], Sender]
    owner: Owner
    endpoint: StoredEndpoint

    @property
    def is_slow(self) -> bool:
        until = self.endpoint.slow_until
        return self.endpoint.status == "failing" or bool(until and until > self.runtime.now())

    def send(self, stream: Snapshot, seen: Seen, seconds: float | None) -> None:
        event = for_subscribers(stream, seen)
        body, webhook_id = event.model_dump_json().encode(), self.endpoint.id
        # The id has the event's time, since a restored store gives the same ids to other events.
        stream_id = event.match_id or event.season_id
        message_id = f"{webhook_id}_{stream_id}_{event.id}_{milliseconds(event.at)}"
        secret = self.runtime.vault.webhook_secret(webhook_id)
        headers = signed_headers(secret, message_id, body, self.runtime.now())
        status = self.sender().post(self.endpoint.url, headers, body, seconds or TIMEOUT)
        if not 200 <= status < 300:
            raise NotDelivered(f"HTTP {status}", for_good=status == 410)

    def note_success(self, *, was_slow: bool) -> None:
        now, last = self.runtime.now(), self.endpoint.last_success_at
        news = {"slow_until": now + SLOW_FOR} if was_slow else {}
        # All of an owner's deliveries share this item, so good news is written once a minute.
        is_known = last and now - last < timedelta(minutes=1) and self.endpoint.status == "active"
        if news or not is_known:
            self._note(status="active", last_success_at=now, **news)

    def note_slowness(self) -> None:
        self._note(slow_until=self.runtime.now() + SLOW_FOR)

    def note_failure(self, failure: NotDelivered, *, is_final: bool) -> None:
        now, reason = self.runtime.now(), str(failure)
        logger.warning("webhook failed", extra={"webhook": self.endpoint.id, "reason": reason})
        news = {"slow_until": now + SLOW_FOR} if isinstance(failure, TimedOut) else {}
        status = "disabled" if is_final else "failing"
        self._note(status=status, last_failure=Failure(at=now, reason=reason), **news)

    def _note(self, **news: object) -> None:
        def noted(stored: StoredEndpoint) -> StoredEndpoint:
            return stored if stored.status == "disabled" else stored.but(**news)

        endpoints.update(self.runtime, self.owner, self.endpoint.id, noted)
