"""Letting time pass. A request and the schedule close a round through the same code."""

from datetime import datetime
from typing import TypeVar, cast

from aws_lambda_powertools.metrics import MetricUnit

from atua_api.service import expiry, heartbeat, history, saving
from atua_api.service.jobs import Tick
from atua_api.service.runtime import Runtime
from atua_api.store import matches
from atua_api.store.heads import Head
from atua_api.store.matches import MatchHead
from atua_api.telemetry import logger, measure
from atua_engine.match import clock, replay
from atua_engine.match.state import Step

H = TypeVar("H", bound=Head)


def tick(runtime: Runtime, job: Tick) -> None:
    """Closes, reminds or expires, if the head says so: the index lags, and messages repeat."""

    def attempt() -> None:
        head, now = runtime.streams.load(job.stream_id), runtime.now()
        if head and head.expires_at and head.expires_at <= now:
            expiry.erase_or_put_off(runtime, head, now)
        elif head and head.season_id and not runtime.streams.exists(head.season_id):
            runtime.streams.remove(head)
        elif isinstance(head, MatchHead):
            head.require_rules()
            if catch_up(runtime, head, now) is head:
                _commit(runtime, head, clock.remind(head.match, now), now)

    runtime.store.retry_races(attempt)


def catch_up(runtime: Runtime, head: H, now: datetime) -> H:
    """Does what is overdue, so that no caller sees a late round or half a reveal.

    It may lose a race.
    """
    if isinstance(head, MatchHead) and head.untold:
        return cast(H, _tell_the_rest(runtime, head, now))
    if not isinstance(head, MatchHead) or not clock.is_overdue(match := head.match, now):
        return head
    step = clock.pass_deadline(match, now, heartbeat.absences(runtime.store, now))
    after = _commit(runtime, head, step, now)
    if match.status == "finished":  # It has settled.
        return cast(H, after)
    delay = (now - (match.deadline or now)).total_seconds()
    logger.info(
        "round closed" if step and step.closed else "round extended",
        extra={"match": match.id, "round": match.round, "delay": delay},
    )
    measure("CloseDelay", delay, MetricUnit.Seconds)
    return cast(H, after)


def _tell_the_rest(runtime: Runtime, head: MatchHead, now: datetime) -> MatchHead:
    revelations = replay.revelations(head.match, history.closed_rounds(runtime, head))
    while head.untold:
        part = matches.fitting_one_commit(revelations[-head.untold :])
        after = head.but(untold=head.untold - len(part))
        change = matches.change(runtime.store, head, after, Step(head.match, part), now)
        runtime.streams.commit([change])
        head = change.head
    return head


def _commit(runtime: Runtime, head: MatchHead, step: Step | None, now: datetime) -> MatchHead:
    if step is None:
        return head
    changes = saving.changes(runtime, head, head, step, now)
    runtime.streams.commit(changes)
    return cast(MatchHead, changes[0].head)
