"""Reads a date and a time of day as people type them, such as `2027-01-05 8.30pm new york`."""

import re
import unicodedata
from datetime import UTC, date, datetime, time, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

_MOMENT = re.compile(
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?:t|,? (?:at )?)"
    r"(?P<hour>\d\d?)(?:[:.h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?)?(?![\d:.,])"
    r" ?(?:(?P<half>[ap])\.?m\b\.?)? ?(?P<zone>.*)"
)
_OFFSET = re.compile(r"(?:utc|gmt)? ?([-+])(\d\d?)(?::?(\d\d))?")
_CITY = re.compile(
    r"(?:Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific)/(?!North$|South$|West$)([^/]+)"
)


class UnclearMoment(Exception):
    """The text is not clearly a date and time. The message names the unclear part."""


def read(typed: str) -> datetime:
    tidy = " ".join(unicodedata.normalize("NFKC", typed).replace("\N{MINUS SIGN}", "-").split())
    if stamp := re.fullmatch(r"<t:(\d{1,10})(:\w)?>", tidy):  # This is Discord's own timestamp.
        return datetime.fromtimestamp(int(stamp[1]), UTC)
    parts = _MOMENT.fullmatch(tidy.lower())
    if parts is None:
        raise UnclearMoment("That is no time. It needs a date, year first, and a time of day.")
    try:
        day = date(*map(int, parts.group("year", "month", "day")))
    except ValueError:
        raise UnclearMoment("There is no such date.") from None
    return datetime.combine(day, _time_of_day(parts), _zone(parts["zone"]))


def _time_of_day(parts: re.Match[str]) -> time:
    hour, minute, second = (int(part or 0) for part in parts.group("hour", "minute", "second"))
    is_clear = 1 <= hour <= 12 if parts["half"] else hour < 24 and parts["minute"]
    if not is_clear or max(minute, second) > 59:
        raise UnclearMoment("The time of day is unclear. Write it as 20:30, or as 8:30 pm.")
    return time(hour % 12 + 12 * (parts["half"] == "p") if parts["half"] else hour, minute, second)


def _zone(typed: str) -> tzinfo | None:
    if typed in ("", "z"):
        return UTC
    if (offset := _OFFSET.fullmatch(typed)) and int(offset[2]) < 15 and int(offset[3] or 0) < 60:
        return datetime.strptime(f"{offset[1]}{offset[2]:0>2}{offset[3] or '00'}", "%z").tzinfo
    if name := _zones().get(typed.replace(" ", "_")):
        return ZoneInfo(name)
    raise UnclearMoment(f"“{typed}” is no time zone that is known here. Try a large city nearby.")


@cache
def _zones() -> dict[str, str]:
    """Maps each zone's name in lower case, and each city that has a zone, to that zone."""
    names = sorted(available_timezones())
    cities = filter(None, map(_CITY.fullmatch, names))
    return {city[1].lower(): city[0] for city in cities} | {name.lower(): name for name in names}
