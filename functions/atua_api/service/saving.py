"""All that one step of a match changes."""

from datetime import datetime

from atua_api.service.runtime import Runtime
from atua_api.store import matches
from atua_api.store.heads import Head
from atua_api.store.matches import MatchHead
from atua_api.store.streams import Change
from atua_engine.match.state import Step


def changes(
    runtime: Runtime, before: MatchHead, head: MatchHead, step: Step, now: datetime
) -> list[Change[Head]]:
    """`head` differs from `before` in its credentials only."""
    own = matches.change(runtime.store, before, head, step, now)
    if step.match.season is None:
        return [own]
    from atua_api.service import in_season  # Other matches' cold starts need none of it.

    return [own, *in_season.following(runtime, before, own.head, now)]
