"""Deciding whether an outage of the service made a deadline unfair."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from atua_engine.match.state import Countdown
from atua_engine.model import Model

OUTAGE = timedelta(minutes=15)
SHORTEST_ABSENCE = timedelta(minutes=3)


class Absence(Model):
    """A time in which the service was away."""

    start: datetime
    end: datetime


def deadline_was_unfair(countdown: Countdown, absences: Iterable[Absence], now: datetime) -> bool:
    """Returns whether the service was away for too much of the time before this deadline."""
    deadline = countdown.deadline
    quarter = (deadline - countdown.start) / 4
    overlaps = (
        min(absence.end, deadline) - max(absence.start, deadline - quarter)
        for absence in absences
        if absence.end - absence.start >= SHORTEST_ABSENCE
    )
    lost = sum((overlap for overlap in overlaps if overlap > timedelta(0)), timedelta(0))
    return now - deadline > OUTAGE or lost > min(OUTAGE, quarter / 2)
