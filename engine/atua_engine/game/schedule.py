"""When a round closes."""

import re
from datetime import UTC, datetime, time, timedelta
from functools import cache
from importlib.resources import files
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from pydantic import AwareDatetime, BeforeValidator, Field, StrictInt, field_validator

from atua_engine.model import Input, omitted_when_none

_TIME_OF_DAY = re.compile(r"([0-9]{1,2})(?:[:.h]([0-5][0-9]))? ?(?:([ap])\.?m\.?)?")
# Python reads 20.30 as 20:00 and three tenths of a second.
_FRACTION_OF_NO_SECOND = re.compile(r"(?<![:\d])\d\d(:\d\d)?[.,]\d")
_REGIONS = r"Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific"
SHORTEST_DAY = timedelta(hours=12)
LONGEST_INTERVAL = 30 * 24 * 3600


def _written_out(typed: object) -> datetime:
    is_clear = isinstance(typed, str) and not _FRACTION_OF_NO_SECOND.search(typed)
    try:  # pydantic alone would also take a number, and guess its unit.
        return datetime.fromisoformat(str(typed).strip().upper() if is_clear else "")
    except ValueError:
        raise ValueError("must be a time such as 2027-01-05T20:00:00+01:00") from None


Moment = Annotated[
    AwareDatetime,
    BeforeValidator(_written_out),
    Field(description="A time with its offset. It must lie in the future, and within a year."),
]


@cache
def _zones() -> dict[str, str]:
    """Maps each zone's name in lower case, and each city that has a zone, to that zone.

    The names come from tzdata, since a machine's own zones include some that others lack.
    """
    names = (files("tzdata") / "zones").read_text().split()
    cities = (re.fullmatch(rf"(?:{_REGIONS})/(?!(?:North|South|West)$)([^/]+)", n) for n in names)
    return {city[1].lower(): city[0] for city in cities if city} | {n.lower(): n for n in names}


class DailySchedule(Input):
    """Closes at the first such wall-clock time that is at least 12 hours after the round opens."""

    type: Literal["daily"]
    at: str | None = Field(None, description="HH:MM. It defaults to the time of day of the start.")
    time_zone: str = Field("UTC", max_length=64, description="An IANA name, or its city.")

    every_days: StrictInt | None = omitted_when_none(
        "The days that a round lasts. It defaults to one.", ge=1, le=30
    )

    @field_validator("at")
    @classmethod
    def _time_of_day(cls, at: str | None) -> str | None:
        if at is None:
            return None
        if parts := _TIME_OF_DAY.fullmatch(at.strip(" ").lower()):
            hour, minutes, half = int(parts[1]), parts[2], parts[3]
            if half and 1 <= hour <= 12:
                return f"{hour % 12 + 12 * (half == 'p'):02}:{minutes or '00'}"
            if minutes and not half and hour < 24:
                return f"{hour:02}:{minutes}"
        raise ValueError("must be HH:MM on the 24-hour clock, such as 20:00")

    @field_validator("time_zone")
    @classmethod
    def _known(cls, typed: str) -> str:
        if name := _zones().get("_".join(typed.split()).lower()):
            return name
        raise ValueError("must be an IANA time zone, such as Europe/Paris")

    def deadline(self, opened: datetime) -> datetime:
        assert self.at is not None, "the start fixes the time of day"
        zone, earliest = ZoneInfo(self.time_zone), opened + SHORTEST_DAY
        # The search begins a day early, since a time that a clock change skips can pass midnight.
        day = earliest.astimezone(zone).date() - timedelta(days=1)
        while True:
            # fold=0 moves a skipped time on by the gap, and takes the first of a repeated one.
            closing = datetime.combine(day, time.fromisoformat(self.at), zone).astimezone(UTC)
            if closing >= earliest:
                day += timedelta(days=(self.every_days or 1) - 1)
                return datetime.combine(day, time.fromisoformat(self.at), zone).astimezone(UTC)
            day += timedelta(days=1)


class IntervalSchedule(Input):
    """Closes this long after the round opens."""

    type: Literal["interval"]
    seconds: StrictInt = Field(ge=1, le=LONGEST_INTERVAL)

    def deadline(self, opened: datetime) -> datetime:
        return opened + timedelta(seconds=self.seconds)


class ManualSchedule(Input):
    """Closes when the host says."""

    type: Literal["manual"]

    def deadline(self, opened: datetime) -> None:
        return None


Schedule = Annotated[DailySchedule | IntervalSchedule | ManualSchedule, Field(discriminator="type")]


def fixed_at_start(schedule: Schedule, start: datetime) -> Schedule:
    if isinstance(schedule, DailySchedule) and schedule.at is None:
        return schedule.but(at=f"{start.astimezone(ZoneInfo(schedule.time_zone)):%H:%M}")
    return schedule
