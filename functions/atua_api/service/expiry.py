"""Erasing what a publishable key made, once nobody uses it any more."""

from dataclasses import replace
from datetime import datetime, timedelta

from atua_api.service import erasure
from atua_api.service.runtime import Runtime
from atua_api.store import streams
from atua_api.store.heads import Head
from atua_api.store.seasons import SeasonHead

_LOOK_AGAIN_AFTER = timedelta(days=30)


def erase_or_put_off(runtime: Runtime, head: Head, now: datetime) -> None:
    """Attends to a stream whose `expires_at` has come. A season is in use while its matches are."""
    unsettled = head.season.unsettled if isinstance(head, SeasonHead) else ()
    in_use = (head, *filter(None, (runtime.streams.load(match.id) for match in unsettled)))
    if not head.has_begun or all(_is_idle(each, now) for each in in_use):
        erasure.remove(runtime, head)
        return
    change = streams.change(head, head, (), now)
    later = change.head.but(expires_at=now + _LOOK_AGAIN_AFTER, changed_at=head.changed_at)
    runtime.streams.commit([replace(change, head=later)])


def _is_idle(head: Head, now: datetime) -> bool:
    has_work_ahead = head.due is not None and head.due > now
    changed_lately = head.changed_at and now - head.changed_at < streams.IDLE_AFTER_THE_START
    return not has_work_ahead and not changed_lately
