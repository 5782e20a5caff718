"""Sending one stream's events to one endpoint: in order, and each at least once.

A quick worker serves only endpoints that answer promptly. It hands any other over to the slow
workers, so that an endpoint that hangs or fails does not hold up the healthy ones.
"""

import secrets
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import NoReturn

from atua_api.service.jobs import Deliver
from atua_api.service.runtime import Runtime
from atua_api.store import feed, items
from atua_api.store.feed import Event, Seen, WebhookAudience
from atua_api.store.heads import Head
from atua_api.store.items import Delivery, Failure, StoredEndpoint
from atua_api.store.store import LostRace, milliseconds, parse, replacing
from atua_api.store.table import Delete
from atua_api.telemetry import logger
from atua_api.webhooks import endpoints
from atua_api.webhooks.sender import TIMEOUT, NotDelivered, Sender, TimedOut, signed_headers
from atua_engine.model import SeasonId, StreamId, omitted_when_none

_MINUTE, _HOUR = 60, 3600
# Seconds from each failure to the next attempt: three days in all. Then the endpoint is disabled.
RETRY_DELAYS = (
    *(5, 20, _MINUTE, 5 * _MINUTE, 30 * _MINUTE),
    *(hours * _HOUR for hours in (2, 5, 10, 14, 20, 24)),
)
# Longer than one send can take, and renewed after each.
LEASE = timedelta(seconds=30)
PROMPT_SECONDS = 3
SLOW_FOR = timedelta(minutes=10)
_SLOW_TURN_SECONDS = 20
# As a lease: any slow worker may take the delivery, and the sweep need not queue it again yet.
_HANDED_OVER = "handed over"


class WebhookEvent(Event):
    match_id: StreamId | None = omitted_when_none("In every event but a season's own.")
    season_id: SeasonId | None = omitted_when_none("In the events of a season and its matches.")
    from_publishable_key: bool
    metadata: dict[str, str]
    audience: WebhookAudience


class _Stop(Exception):
    """This worker has no more to do: the delivery is done, gone, not due or somebody else's."""


def deliver(runtime: Runtime, sender: Sender, job: Deliver, *, slow: bool) -> None:
    with suppress(_Stop):
        _Run(runtime, sender, job, slow).run()


class _Run:
    def __init__(self, runtime: Runtime, sender: Sender, job: Deliver, slow: bool) -> None:
        self.runtime, self.sender, self.slow = runtime, sender, slow
        self.job, self.key = job, job.key
        self.lease = secrets.token_hex(8)
        self.seconds = runtime.store.timer.monotonic
        self.turn_ends = self.seconds() + (_SLOW_TURN_SECONDS if slow else PROMPT_SECONDS)

    def run(self) -> None:
        self._head()  # Loading it brings the match's items up to date.
        delivery = self._change(self._leased, taking=True)
        while True:
            head = self._head()
            viewer = items.SCOPES[self._endpoint(head).scope]
            with suppress(LostRace):  # A commit is still landing in the log.
                for seen in feed.events_after(self.runtime.store, head, viewer, delivery.cursor):
                    delivery = self._deliver(head, delivery, seen)
            self._give_way_if_late()

    def _deliver(self, head: Head, delivery: Delivery, seen: Seen) -> Delivery:
        self._give_way_if_late()
        endpoint, started = self._endpoint(head), self.seconds()
        lagging = endpoint.slow_until is not None and endpoint.slow_until > self.runtime.now()
        if not self.slow and (lagging or endpoint.status == "failing"):
            self._hand_over()
        try:
            self._send(head, endpoint, seen)
        except NotDelivered as failure:
            if isinstance(failure, TimedOut) and not self.slow:
                self._note(head, endpoint, slow_until=self.runtime.now() + SLOW_FOR)
                self._hand_over()
            self._fail(head, endpoint, delivery, failure)
        self._note_success(head, endpoint, self.seconds() - started)
        return self._change(lambda d: self._leased(d).but(cursor=seen.id, failures=0))

    def _head(self) -> Head:
        return self.runtime.streams.load(self.job.stream_id) or self._discard()

    def _endpoint(self, head: Head) -> StoredEndpoint:
        """Read before each event, so that removing the webhook or the match stops the next."""
        endpoint = endpoints.of(self.runtime, head.owner).get(self.job.webhook_id)
        if (
            not endpoint
            or endpoint.status == "disabled"
            or not self.runtime.streams.exists(self.job.stream_id)
        ):
            self._discard()
        return endpoint

    def _send(self, head: Head, endpoint: StoredEndpoint, seen: Seen) -> None:
        event = WebhookEvent(
            **dict(feed.shown(head, seen, with_audience=True)),
            match_id=None if head.id == head.season_id else head.id,
            season_id=head.season_id,
            from_publishable_key=head.from_publishable_key,
            metadata=head.metadata,
        )
        body = event.model_dump_json().encode()
        headers = signed_headers(
            self.runtime.vault.webhook_secret(endpoint.id),
            # With its time, since a store that is restored gives the same ids to other events.
            f"{endpoint.id}_{head.id}_{event.id}_{milliseconds(event.at)}",
            body,
            self.runtime.now(),
        )
        status = self.sender.post(
            endpoint.url, headers, body, TIMEOUT if self.slow else PROMPT_SECONDS
        )
        if not 200 <= status < 300:
            raise NotDelivered(f"HTTP {status}", for_good=status == 410)

    def _fail(
        self, head: Head, endpoint: StoredEndpoint, delivery: Delivery, failure: NotDelivered
    ) -> NoReturn:
        now, reason = self.runtime.now(), str(failure)
        give_up = failure.for_good or delivery.failures >= len(RETRY_DELAYS)
        logger.warning("webhook failed", extra={"webhook": endpoint.id, "reason": reason})
        self._note(
            head,
            endpoint,
            status="disabled" if give_up else "failing",
            last_failure=Failure(at=now, reason=reason),
            slow_until=now + SLOW_FOR if isinstance(failure, TimedOut) else endpoint.slow_until,
        )
        if give_up:
            self._discard()
        delay = RETRY_DELAYS[delivery.failures]
        due = now + timedelta(seconds=delay)
        self._change(lambda d: d.but(lease=None, due=due, failures=delivery.failures + 1))
        if delay < _MINUTE:  # The sweep would be too slow.
            self.runtime.queue.send([self.job], delay + 1, slow=True)
        raise _Stop

    def _note_success(self, head: Head, endpoint: StoredEndpoint, seconds: float) -> None:
        now, last = self.runtime.now(), endpoint.last_success_at
        news = {"slow_until": now + SLOW_FOR} if seconds > PROMPT_SECONDS else {}
        # All of an owner's deliveries share this item, so good news is written once a minute.
        if news or endpoint.status != "active" or not last or now - last >= timedelta(minutes=1):
            self._note(head, endpoint, status="active", last_success_at=now, **news)

    def _note(self, head: Head, endpoint: StoredEndpoint, **news: object) -> None:
        endpoints.update(
            self.runtime,
            head.owner,
            endpoint.id,
            lambda stored: stored if stored.status == "disabled" else stored.but(**news),
        )

    def _leased(self, delivery: Delivery) -> Delivery:
        return delivery.but(lease=self.lease, due=self.runtime.now() + LEASE)

    def _give_way_if_late(self) -> None:
        if self.seconds() > self.turn_ends:
            self._change(lambda d: d.but(lease=None, due=self.runtime.now()))
            self.runtime.queue.send([self.job], 1)
            raise _Stop

    def _hand_over(self) -> NoReturn:
        self._change(lambda d: d.but(lease=_HANDED_OVER, due=self.runtime.now() + SLOW_FOR))
        self.runtime.queue.send([self.job], slow=True)
        raise _Stop

    def _discard(self) -> NoReturn:
        self.runtime.store.write([Delete(self.key)])
        raise _Stop

    def _change(self, change: Callable[[Delivery], Delivery], *, taking: bool = False) -> Delivery:
        """Removes the item once all of it is sent."""
        store = self.runtime.store

        def attempt() -> Delivery:
            if (item := store.item(self.key)) is None:
                raise _Stop
            delivery = parse(item, Delivery)
            free = delivery.due <= self.runtime.now() or (
                self.slow and delivery.lease == _HANDED_OVER
            )
            if delivery.lease != self.lease and not (taking and free):
                raise _Stop
            changed = change(delivery)
            if changed.cursor == changed.until:
                store.commit([Delete(self.key, item.version)])
                raise _Stop
            store.commit([replacing(self.key, changed, item.version, changed.due)])
            return changed

        return store.retry_races(attempt)
