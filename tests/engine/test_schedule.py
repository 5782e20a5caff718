from datetime import datetime

import pytest
from pydantic import TypeAdapter, ValidationError

from atua_engine.game.schedule import Moment, Schedule, fixed_at_start

parse = TypeAdapter(Schedule).validate_python
moment = datetime.fromisoformat


@pytest.mark.parametrize(
    ("at", "zone", "opened", "closes"),
    [
        ("20:00", "Europe/Paris", "2027-01-04T07:00Z", "2027-01-04T19:00Z"),  # Exactly 12 hours.
        ("20:00", "Europe/Paris", "2027-01-04T07:01Z", "2027-01-05T19:00Z"),
        ("20:00", "Europe/Paris", "2027-03-27T19:00Z", "2027-03-28T18:00Z"),  # A 23-hour day.
        ("02:30", "Europe/Paris", "2027-03-27T01:30Z", "2027-03-28T01:30Z"),  # Skipped: 03:30.
        ("02:30", "Europe/Paris", "2027-10-30T00:30Z", "2027-10-31T00:30Z"),  # Repeated: the first.
        ("02:30", "Europe/Paris", "2027-10-31T00:30Z", "2027-11-01T01:30Z"),  # Not the second.
        ("02:15", "Australia/Lord_Howe", "2027-10-01T15:45Z", "2027-10-02T15:45Z"),  # Half an hour.
        ("23:30", "America/Nuuk", "2027-03-27T13:10Z", "2027-03-28T01:30Z"),  # Past midnight.
        ("0:05", " america/new york", "2027-01-04T12:00Z", "2027-01-05T05:05Z"),
    ],
)
def test_daily(at, zone, opened, closes):
    schedule = parse({"type": "daily", "at": at, "time_zone": zone})
    assert schedule.deadline(moment(opened)) == moment(closes)


def test_a_daily_schedule_without_a_time_takes_that_of_the_start():
    start = moment("2027-01-04T20:15:40Z")
    assert fixed_at_start(parse({"type": "daily"}), start).at == "20:15"
    assert fixed_at_start(parse({"type": "daily", "time_zone": "Asia/Tokyo"}), start).at == "05:15"


@pytest.mark.parametrize(
    "schedule",
    [
        {"type": "daily", "at": "24:00"},
        {"type": "daily", "at": "20:00\n"},
        *({"type": "daily", "time_zone": z} for z in ("Mars/Base", "../x", "Europe", "", "a\0")),
        *({"type": "daily", "time_zone": z} for z in ("__init__/x", "localtime", "right/UTC")),
        {"type": "interval", "seconds": 0},
        {"type": "interval", "seconds": 30 * 86400 + 1},
        {"type": "manual", "seconds": 5},
    ],
)
def test_refused(schedule):
    with pytest.raises(ValidationError):
        parse(schedule)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (("20.30", "Tokyo"), ("20:30", "Asia/Tokyo")),
        (("8:30 PM", " new  york"), ("20:30", "America/New_York")),
        (("12am", "utc"), ("00:00", "UTC")),
    ],
)
def test_a_time_and_a_zone_are_read_as_people_type_them(typed, meant):
    schedule = parse({"type": "daily", "at": typed[0], "time_zone": typed[1]})
    assert (schedule.at, schedule.time_zone) == meant


@pytest.mark.parametrize("typed", ["2027-01-05T20.30+01:00", "2027-01-05 20:30,5Z"])
def test_a_moment_with_a_fraction_of_an_hour_or_a_minute_is_refused(typed):
    with pytest.raises(ValidationError):
        TypeAdapter(Moment).validate_python(typed)
