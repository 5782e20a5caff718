"""Letting time pass. A request and the schedule close a round through the same code."""

from dataclasses import replace

from aws_lambda_powertools.metrics import MetricUnit

from atua_api.service import expiry, heartbeat, history
from atua_api.service.jobs import Tick
from atua_api.service.runtime import Runtime
from atua_api.service.visits import Snapshot
from atua_api.service.work import Work
from atua_api.store import matches
from atua_api.store.heads import Head
from atua_api.store.store import LostRace
from atua_api.store.table import TableError
from atua_api.telemetry import logger, measure
from atua_engine.match import clock, lobby
from atua_engine.match.step import Step


def tick(runtime: Runtime, job: Tick) -> None:
    """Closes a round, sends a reminder or expires the stream, if its head says that this is due."""

    def attempt() -> None:
        if (head := runtime.streams.load(job.stream_id)) is None:
            return
        stream = Snapshot(runtime, head, runtime.now())
        if head.expires_at and head.expires_at <= stream.now:
            expiry.erase_or_put_off(stream)
        elif runtime.streams.is_orphan(head):
            runtime.streams.remove(head)
        elif head.match_id:
            head.require_rules()
            if catch_up(stream) is head:
                _commit(stream, clock.remind(stream.match, stream.now))

    runtime.store.retry_races(attempt)


def catch_up(stream: Snapshot) -> Head:
    """Commits any overdue start, close or reveal, and returns the head. May raise `LostRace`."""
    if not stream.kind.is_overdue(stream.head, stream.now):
        return stream.head
    if stream.match_head.untold:
        return _tell_the_rest(stream)
    match, now = stream.match, stream.now
    if match.status == "lobby":
        return _start(stream)
    step = clock.pass_deadline(match, now, heartbeat.absences(stream.runtime.store, now))
    after = _commit(stream, step)
    if match.deadline and not (step and step.failure):  # With no deadline, it has settled.
        delay = (now - match.deadline).total_seconds()
        logger.info(
            "round closed" if step and step.closed else "round extended",
            extra={"match": match.id, "round": match.round, "delay": delay},
        )
        measure("CloseDelay", delay, MetricUnit.Seconds)
    return after


def _start(stream: Snapshot) -> Head:
    work = Work(stream)
    try:
        work.start_match(None)
    except (LostRace, TableError):
        raise
    except Exception as error:
        return _commit(stream, lobby.failed_start(stream.match, error))
    return work.commit()


def _tell_the_rest(stream: Snapshot) -> Head:
    from atua_engine.match import replay  # Few cold starts need it.

    revelations = replay.revelations(stream.match, list(history.closed_rounds(stream)))
    while untold := stream.match_head.untold:
        part, work = matches.fitting_one_commit(revelations[-untold:]), Work(stream)
        work.note(untold=untold - len(part))
        work.take(Step(stream.match, part))
        stream = replace(stream, head=work.commit())
    return stream.head


def _commit(stream: Snapshot, step: Step | None) -> Head:
    if step is None:
        return stream.head
    work = Work(stream)
    work.take(step)
    return work.commit()
