"""Making a follower's update. What several followers have in common is rendered once."""

import hashlib
from dataclasses import replace
from typing import NamedTuple

from pydantic_core import to_json

from atua_api.live import messages
from atua_api.live.switchboard import Follower
from atua_api.operations import offering
from atua_api.service import events
from atua_api.service.visits import Visit
from atua_api.store import feed
from atua_api.store.items import EventId
from atua_engine.callers import SPECTATOR, Caller

# More than these never fit into one message.
_MOST_EVENTS = 1000


class Update(NamedTuple):
    text: str
    cursor: EventId
    digest: str
    version: int


class Renderer:
    """Renders the updates for the followers of one stream at one moment."""

    def __init__(self) -> None:
        self._wordings: events.Wordings = {}
        self._told: dict[EventId, set[str] | None] = {}
        self._pages: dict[tuple[EventId, Caller], tuple[str, bool]] = {}

    def update(self, visit: Visit, follower: Follower) -> Update | None:
        """Returns None if nothing has changed for this follower."""
        head, cursor = visit.head, visit.head.last_event(visit.caller)
        view = visit.view()
        view_json = view.model_dump_json()
        # The briefing follows from the view and from whether the viewer is awaited. Only the
        # controls of a season's host also follow from the season.
        briefing = ""
        if head.parent_id and visit.caller.is_host:
            briefing = offering.briefing(visit, view).model_dump_json()
        shown = f"{view_json}{visit.kind.is_awaited(head, visit.caller)}{briefing}"
        digest = hashlib.sha256(shown.encode()).hexdigest()[:24]
        if (cursor, digest) == (follower.cursor, follower.digest):
            return None
        page, has_more = self._page(visit, follower.cursor)
        if not has_more:
            briefing = briefing or offering.briefing(visit, view).model_dump_json()
            # These are the fields of `messages.Update`. The parts are JSON already.
            opening = to_json({"type": "update", **follower.about}).decode()[:-1]
            text = (
                f'{opening},"events":[{page}],"next_cursor":"{cursor}",'
                f'"view":{view_json},"briefing":{briefing}}}'
            )
            if len(text.encode()) <= messages.MAX_OUTGOING:
                return Update(text, cursor, digest, head.version)
        stale = messages.Stale.model_validate(follower.about)
        return Update(stale.model_dump_json(), cursor, digest, head.version)

    def _page(self, visit: Visit, cursor: EventId) -> tuple[str, bool]:
        """Returns the JSON of the events after the cursor, and whether there are more than fit."""
        head, viewer = visit.head, visit.caller
        if viewer.person:
            if cursor not in self._told:
                self._told[cursor] = feed.told_a_secret_since(visit.runtime.store, head, cursor)
            told = self._told[cursor]
            if told is not None and viewer.person not in told:
                viewer = SPECTATOR  # They get the same page, so it is made once for all of them.
        if (cursor, viewer) not in self._pages:
            reading = replace(visit, caller=viewer)
            worded, has_more = events.page(
                reading, cursor, _MOST_EVENTS, messages.MAX_OUTGOING, self._wordings
            )
            self._pages[cursor, viewer] = ",".join(each.json for each in worded), has_more
        return self._pages[cursor, viewer]
