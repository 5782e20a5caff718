"""Letting time pass. A request and the schedule close a round through the same code."""

from collections.abc import Callable, Iterable
from datetime import datetime

from aws_lambda_powertools.metrics import MetricUnit

from atua_api.service import heartbeat
from atua_api.service.runtime import Runtime
from atua_api.store.items import Head
from atua_api.telemetry import logger, measure
from atua_engine import clock
from atua_engine.match import Match, Step
from atua_engine.outages import Absence

Passing = Callable[[Match, datetime, Iterable[Absence]], Step | None]


def catch_up(runtime: Runtime, head: Head, now: datetime, passing: Passing) -> Head:
    """Commits what the clock has to do by `now`, if anything. May lose a race."""
    overdue = clock.is_overdue(head.match, now)
    step = passing(head.match, now, heartbeat.absences(runtime.store, now) if overdue else ())
    if step is None:
        return head
    after = runtime.matches.save(head, head, step, now)
    if overdue and head.match.deadline:
        delay = (now - head.match.deadline).total_seconds()
        logger.info(
            "round closed" if step.closed else "round extended",
            extra={"match": head.match.id, "round": head.match.round, "delay": delay},
        )
        measure("CloseDelay", delay, MetricUnit.Seconds)
    return after
