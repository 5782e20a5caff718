"""Usage limits, counted for each person so that nobody can use up another's."""

from datetime import date, datetime, time, timedelta
from typing import Self

from atua_engine.errors import Code, Refusal
from atua_engine.model import Model

SEAT_BYTES, HOST_BYTES = 1_000_000, 2_000_000
# What is stored with each request, besides its own content.
_BYTES_OF_ANY_REQUEST = 250
HOST = "host"
# Somebody who is given a seat has at least this much room, out of a reserve that all seats share.
FRESH_BYTES, _RESERVE = 50_000, "reserve"


def seconds_until_tomorrow(now: datetime) -> int:
    """Returns the seconds until midnight UTC, when the daily counts start again."""
    midnight = datetime.combine(now.date() + timedelta(days=1), time(), now.tzinfo)
    return int((midnight - now).total_seconds()) + 1


class DailyCounts(Model):
    """Counts how often each limited thing has been done today. The counts reset at midnight."""

    day: date | None = None
    counts: dict[str, int] = {}

    def plus_one(self, what: str, now: datetime, *, limit: int, refusal: str) -> Self:
        counts = self.counts if self.day == now.date() else {}
        if counts.get(what, 0) >= limit:
            raise Refusal(Code.RATE_LIMITED, refusal, retry_after=seconds_until_tomorrow(now))
        return self.but(day=now.date(), counts={**counts, what: counts.get(what, 0) + 1})


class ByteAllowance(Model):
    """The bytes that each seat and the host have sent to a stream made with a publishable key.

    Only a caller's own requests count, so reaching the limit reveals nothing about the others.
    """

    used: dict[str, int] = {}

    def charged(self, who: str, request: Model) -> Self:
        check_room(self, who)
        size = _BYTES_OF_ANY_REQUEST + len(request.stored().encode())
        return self.but(used={**self.used, who: self.used.get(who, 0) + size})

    def handed_over(self, who: str) -> Self:
        """Frees `FRESH_BYTES` for a seat's new holder, for as long as the shared reserve lasts."""
        lacking = max(0, self.used.get(who, 0) + FRESH_BYTES - SEAT_BYTES)
        if not lacking or not has_room(self, _RESERVE):
            return self
        reserve = self.used.get(_RESERVE, 0) + lacking
        return self.but(used={**self.used, who: SEAT_BYTES - FRESH_BYTES, _RESERVE: reserve})


def has_room(allowance: ByteAllowance | None, who: str) -> bool:
    """Returns whether `who` may send more. A stream made with the API key has no limit."""
    return allowance is None or allowance.used.get(who, 0) < _bytes_allowed(who)


def check_room(allowance: ByteAllowance | None, who: str) -> None:
    if not has_room(allowance, who):
        used_up = f"You have sent the {_bytes_allowed(who):,} bytes that a publishable key allows."
        raise Refusal(Code.NOT_ALLOWED, used_up)


def _bytes_allowed(who: str) -> int:
    return HOST_BYTES if who == HOST else SEAT_BYTES
