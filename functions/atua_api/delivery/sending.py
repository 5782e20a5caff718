"""Sending one stream's events to one subscription: in order, and each at least once.

A quick worker serves only receivers that answer promptly. It hands any other over to the slow
workers, so that a receiver that hangs or fails does not hold up the healthy ones.
"""

import secrets
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import NoReturn

from atua_api.delivery import subscriptions
from atua_api.delivery.subscriptions import Channel, NotDelivered, Subscription, TimedOut
from atua_api.service.jobs import Deliver
from atua_api.service.runtime import Runtime
from atua_api.service.visits import Snapshot
from atua_api.store import feed
from atua_api.store.feed import Seen
from atua_api.store.heads import Head
from atua_api.store.items import Delivery
from atua_api.store.store import LostRace, parse, replacing
from atua_api.store.table import Delete
from atua_engine.errors import Invalid

_MINUTE, _HOUR = 60, 3600
# The seconds from each failure to the next attempt come to three days. Then the subscription ends.
RETRY_DELAYS = (
    *(5, 20, _MINUTE, 5 * _MINUTE, 30 * _MINUTE),
    *(hours * _HOUR for hours in (2, 5, 10, 14, 20, 24)),
)
# A lease is longer than one send can take, and is renewed after each.
LEASE = timedelta(seconds=30)
PROMPT_SECONDS = 3
SLOW_FOR = timedelta(minutes=10)
_SLOW_TURN_SECONDS = 20
# With this lease, any slow worker may take the delivery, and the sweep need not queue it again yet.
_HANDED_OVER = "handed over"


class _Stop(Exception):
    """This worker has no more to do: the delivery is done, gone, not due or somebody else's."""


def deliver(runtime: Runtime, job: Deliver, *, slow: bool) -> None:
    with suppress(_Stop):
        _Run(runtime, job, slow).run()


class _Run:
    def __init__(self, runtime: Runtime, job: Deliver, slow: bool) -> None:
        self.runtime, self.slow = runtime, slow
        self.job, self.key = job, job.key
        self.lease = secrets.token_hex(8)
        self.seconds = runtime.store.timer.monotonic
        self.turn_ends = self.seconds() + (_SLOW_TURN_SECONDS if slow else PROMPT_SECONDS)

    def run(self) -> None:
        self._head()  # Loading it brings the match's items up to date.
        delivery = self._change(self._leased, taking=True)
        while True:
            head = self._head()
            viewer = self._subscription(head).viewer
            if feed.position_of(head.last_event(viewer)) < feed.position_of(delivery.until):
                self._discard()  # Its host has become blind, and has another feed now.
            try:
                for seen in feed.events_after(self.runtime.store, head, viewer, delivery.cursor):
                    delivery = self._deliver(head, delivery, seen)
            except LostRace:
                pass  # A commit is still landing in the log.
            except Invalid:
                self._discard()  # The cursor was in that other feed.
            self._give_way_if_late()

    def _deliver(self, head: Head, delivery: Delivery, seen: Seen) -> Delivery:
        self._give_way_if_late()
        channel, started = self._subscription(head).channel or self._discard(), self.seconds()
        if channel.is_slow and not self.slow:
            self._hand_over()
        try:
            stream = Snapshot(self.runtime, head, self.runtime.now())
            channel.send(stream, seen, None if self.slow else PROMPT_SECONDS)
        except NotDelivered as failure:
            if isinstance(failure, TimedOut) and not self.slow:
                channel.note_slowness()
                self._hand_over()
            self._fail(channel, delivery, failure)
        channel.note_success(was_slow=self.seconds() - started > PROMPT_SECONDS)
        return self._change(lambda d: self._leased(d).but(cursor=seen.id, failures=0))

    def _head(self) -> Head:
        head = self.runtime.streams.load(self.job.stream_id)
        return head if head and not self.runtime.streams.is_orphan(head) else self._discard()

    def _subscription(self, head: Head) -> Subscription:
        """Reads the subscription afresh, so that sending stops once it or its stream is gone."""
        wanted = self.job.subscription_id
        found = next((s for s in subscriptions.of(self.runtime, head) if s.id == wanted), None)
        if found is None or not self.runtime.streams.exists(self.job.stream_id):
            self._discard()
        return found

    def _fail(self, channel: Channel, delivery: Delivery, failure: NotDelivered) -> NoReturn:
        is_final = failure.for_good or delivery.failures >= len(RETRY_DELAYS)
        channel.note_failure(failure, is_final=is_final)
        if is_final:
            self._discard()
        delay = RETRY_DELAYS[delivery.failures]
        due = self.runtime.now() + timedelta(seconds=delay)
        self._change(lambda d: d.but(lease=None, due=due, failures=delivery.failures + 1))
        if delay < _MINUTE:  # The sweep would be too slow.
            self.runtime.queue.send([self.job], delay + 1, slow=True)
        raise _Stop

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
        """Updates the delivery under this worker's lease, or deletes it once all is sent."""
        store = self.runtime.store

        def attempt() -> Delivery:
            if (item := store.item(self.key)) is None:
                raise _Stop
            delivery = parse(item, Delivery)
            is_handed_to_us = self.slow and delivery.lease == _HANDED_OVER
            free = delivery.due <= self.runtime.now() or is_handed_to_us
            if delivery.lease != self.lease and not (taking and free):
                raise _Stop
            changed = change(delivery)
            if feed.position_of(changed.cursor) >= feed.position_of(changed.until):
                store.commit([Delete(self.key, item.version)])
                raise _Stop
            store.commit([replacing(self.key, changed, item.version, changed.due)])
            return changed

        return store.retry_races(attempt)
