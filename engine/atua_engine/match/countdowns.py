"""Setting a round's deadline and its reminders."""

from datetime import datetime, timedelta

from atua_engine.events import public
from atua_engine.match.events import ClockRestarted
from atua_engine.match.state import Countdown
from atua_engine.match.step import Step
from atua_engine.model import PauseCause


def with_deadline(step: Step, deadline: datetime | None, now: datetime) -> Step:
    if deadline is None:
        return step.with_clock(countdown=None)
    countdown = Countdown(start=now, deadline=deadline, reminders=())
    return with_reminders(step.with_clock(countdown=countdown, left_at_pause=deadline - now), now)


def with_fresh_deadline(step: Step, now: datetime) -> Step:
    match = step.match
    return with_deadline(step, None if match.paused else match.fresh_deadline(now), now)


def with_reminders(step: Step, now: datetime) -> Step:
    """Sets the reminders that still lie ahead. By default there is one, with a quarter left."""
    countdown, chosen = step.match.clock.countdown, step.match.options.remind_before
    if countdown is None:
        return step
    quarter = (countdown.deadline - countdown.start) / 4
    leads = [quarter] if chosen is None else [timedelta(seconds=seconds) for seconds in chosen]
    moments = sorted({countdown.deadline - lead for lead in leads})
    ahead = tuple(moment for moment in moments if moment > now)
    return step.with_clock(countdown=countdown.but(reminders=ahead))


def paused(step: Step, cause: PauseCause, now: datetime) -> Step:
    """Stops the clock, and notes how much time was left."""
    left = (step.match.deadline or now) - now
    return step.with_clock(paused=True, paused_by=cause, left_at_pause=left)


def restarted(step: Step, now: datetime) -> Step:
    """Starts the clock afresh, but never brings the deadline nearer: the host may have moved it."""
    countdown, fresh = step.match.clock.countdown, step.match.fresh_deadline(now)
    if countdown is None and fresh is None:
        return step
    step = with_deadline(step, max(countdown.deadline if countdown else now, fresh or now), now)
    if fresh is None or step.match.deadline != fresh:
        return step
    return step.telling(public(ClockRestarted(deadline=fresh)))
