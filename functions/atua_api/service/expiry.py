"""Erasing what a publishable key made, once nobody uses it any more."""

from datetime import datetime, timedelta

from atua_api.service.visits import Snapshot
from atua_api.service.work import Work
from atua_api.store import streams
from atua_api.store.heads import Head

_LOOK_AGAIN_AFTER = timedelta(days=30)


def erase_or_put_off(stream: Snapshot) -> None:
    """Deletes an expired stream, or puts that off if it or one of its matches is still in use."""
    head, now, work = stream.head, stream.now, Work(stream)
    unsettled = () if head.match_id else stream.season.unsettled
    in_use = (head, *filter(None, (stream.runtime.streams.load(match.id) for match in unsettled)))
    has_work_ahead = any(each.due is not None and each.due > now for each in in_use)
    if not has_work_ahead and not (head.has_begun and any(_changed_lately(h, now) for h in in_use)):
        work.delete()
    else:
        work.note(expires_at=now + _LOOK_AGAIN_AFTER)
    work.commit()


def _changed_lately(head: Head, now: datetime) -> bool:
    return head.changed_at is not None and now - head.changed_at < streams.IDLE_AFTER_THE_START
