"""A browser's push subscription as a channel."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from urllib.parse import urlsplit

from atua_api.delivery.push import notifications, registry
from atua_api.delivery.subscriptions import NotDelivered, Subscription
from atua_api.delivery.webhooks.sender import TIMEOUT, Sender
from atua_api.service import access
from atua_api.service.runtime import Runtime
from atua_api.service.vault import Token
from atua_api.service.visits import Snapshot, Visit
from atua_api.store.feed import Seen
from atua_api.store.heads import Head
from atua_api.store.items import PushSubscription
from atua_api.telemetry import logger
from atua_engine.callers import SPECTATOR, Caller
from atua_engine.errors import Refusal

_LASTS = timedelta(days=1)


def subscriptions(
    runtime: Runtime, sender: Callable[[], Sender], head: Head
) -> Iterator[Subscription]:
    visit = Visit(runtime, head, runtime.now(), SPECTATOR)
    # A browser that has subscribed to both a season and its match is told once.
    by_browser: dict[tuple[str, str], PushSubscription] = {}
    for stored in registry.stored(runtime, head.parent_id or head.id):
        if stored.only in (None, head.id) and registry.holds(visit.top, stored):
            by_browser.setdefault((stored.holder, stored.endpoint), stored)
    for stored in by_browser.values():
        with suppress(Refusal):  # Its holder has been taken out of this match.
            token = Token(visit.top.id, stored.holder, stored.generation)
            viewer = access.caller_with(visit, token)
            yield Subscription(stored.id, viewer, Push(visit, sender, stored, viewer))


@dataclass(frozen=True)
class Push:
    stream: Snapshot
    sender: Callable[[], Sender]
    subscription: PushSubscription
    viewer: Caller
    is_slow = False

    def send(self, stream: Snapshot, seen: Seen, seconds: float | None) -> None:
        from atua_api.delivery.push import services  # Only sending needs the cryptography.

        to, runtime, lasts = self.subscription, stream.runtime, _time_left(stream, seen)
        if seen.commit.at < to.created_at or lasts <= timedelta(0):
            return
        if (body := notifications.body_for(stream, self.viewer, seen)) is None:
            return
        if not runtime.allow_private_webhooks and not services.is_a_browsers(to.endpoint):
            raise NotDelivered("it is no browser's push service", for_good=True)
        message = notifications.Notification(
            title=stream.kind.title(stream.head),
            body=body,
            stream_id=stream.head.id,
            top_id=stream.head.parent_id or stream.head.id,
            holder=to.holder,
            deadline=stream.match.deadline if seen.event.type == "deadline_near" else None,
        )
        payload = message.model_dump_json().encode()
        request = services.sealed(runtime.vault, to, payload, stream.now, lasts)
        status = self.sender().post(to.endpoint, *request, seconds or TIMEOUT)
        if not 200 <= status < 300:
            raise NotDelivered(f"HTTP {status}", for_good=status in (404, 410))

    def note_success(self, *, was_slow: bool) -> None:
        pass

    def note_slowness(self) -> None:
        pass

    def note_failure(self, failure: NotDelivered, *, is_final: bool) -> None:
        service = urlsplit(self.subscription.endpoint).hostname
        logger.warning(
            "a push was not delivered", service=service, cause=str(failure), final=is_final
        )
        if is_final:
            runtime, ending = self.stream.runtime, partial(registry.without, self.subscription.id)
            runtime.store.retry_races(
                lambda: runtime.store.commit([registry.changing(runtime, self.stream.top, ending)])
            )


def _time_left(stream: Snapshot, seen: Seen) -> timedelta:
    """Returns how long a notification is of use: a day, or for a reminder until its deadline."""
    if seen.event.type != "deadline_near":
        return seen.commit.at + _LASTS - stream.now
    deadline = stream.match.deadline if stream.match.round == seen.event.round else None
    return min((deadline or stream.now) - stream.now, _LASTS)
