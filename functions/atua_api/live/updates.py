"""Making a follower's update. What several followers have in common is rendered once."""

import hashlib
from typing import NamedTuple

from atua_api.live import messages
from atua_api.live.switchboard import Follower
from atua_api.operations import offering
from atua_api.service import events
from atua_api.service.visits import Visit
from atua_api.store.items import EventId

# More than these never fit into one message.
_MOST_EVENTS = 1000


class Update(NamedTuple):
    text: str
    cursor: EventId
    digest: str
    version: int


class Renderer:
    """It serves the followers of one stream at one moment."""

    def __init__(self) -> None:
        self._wordings: events.Wordings = {}

    def update(self, visit: Visit, follower: Follower) -> Update | None:
        """Gives None if nothing has changed for this follower."""
        head, cursor = visit.head, visit.head.last_event(visit.caller)
        view, offers = visit.view(), offering.available(visit)
        view_json = view.model_dump_json()
        # The briefing follows from the view, whether the viewer is awaited, and what they can do.
        can = [(offer.operation.name, offer.targets) for offer in offers]
        is_awaited = visit.kind.is_awaited(head, visit.caller)
        digest = hashlib.sha256(f"{view_json}{is_awaited}{can}".encode()).hexdigest()[:24]
        if (cursor, digest) == (follower.cursor, follower.digest):
            return None
        page, has_more = self._page(visit, follower.cursor)
        if not has_more:
            briefing = offering.briefing(visit, view, offers).model_dump_json()
            about = messages.Stale(id=head.id, player=follower.player)
            text = (
                f'{about.model_dump_json(exclude={"type"})[:-1]},"type":"update","events":[{page}],'
                f'"next_cursor":"{cursor}","view":{view_json},"briefing":{briefing}}}'
            )
            if len(text.encode()) <= messages.MAX_OUTGOING:
                return Update(text, cursor, digest, head.version)
        stale = messages.Stale(id=head.id, player=follower.player)
        return Update(stale.model_dump_json(), cursor, digest, head.version)

    def _page(self, visit: Visit, cursor: EventId) -> tuple[str, bool]:
        """Gives the JSON of the events after the cursor, and whether there are more than fit."""
        worded, has_more = events.page(
            visit, cursor, _MOST_EVENTS, messages.MAX_OUTGOING, self._wordings
        )
        return ",".join(each.json for each in worded), has_more
