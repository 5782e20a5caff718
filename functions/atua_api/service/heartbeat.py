"""The schedule's sign of life. A gap in it is a time in which the service was away."""

from contextlib import suppress
from datetime import datetime, timedelta

from atua_api.store import items
from atua_api.store.items import Heartbeat
from atua_api.store.store import LostRace, Store, replacing
from atua_api.store.table import ABSENT
from atua_engine.match.outages import SHORTEST_ABSENCE, Absence

_EVERY = timedelta(seconds=10)
_ABSENCES_KEPT = 100


def beat(store: Store, now: datetime) -> None:
    last, version = store.versioned(items.HEARTBEAT, Heartbeat(at=now))
    if version == ABSENT or abs(now - last.at) >= _EVERY:
        beating = Heartbeat(at=now, absences=_until(last, now)[-_ABSENCES_KEPT:])
        with suppress(LostRace):  # Another server has just done the same.
            store.commit([replacing(items.HEARTBEAT, beating, version)])


def absences(store: Store, now: datetime) -> tuple[Absence, ...]:
    """Returns the times when the service was away, including one that no sweep has noted yet."""
    return _until(store.versioned(items.HEARTBEAT, Heartbeat(at=now)).value, now)


def _until(last: Heartbeat, now: datetime) -> tuple[Absence, ...]:
    if now - last.at < SHORTEST_ABSENCE:
        return last.absences
    return (*last.absences, Absence(start=last.at, end=now))
