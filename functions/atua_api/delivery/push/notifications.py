"""What a notification says. A lock screen is public, so it never holds a secret."""

from datetime import datetime

from atua_api.service.visits import Snapshot
from atua_api.store.feed import Seen
from atua_api.store.heads import LoggedEvent
from atua_engine.callers import Caller
from atua_engine.match import words
from atua_engine.model import Model, omitted_when_none

_LONGEST_BODY = 300
# In place of a secret event's own text, this is said.
_OF_SECRETS = {
    "seat_claimed": "Somebody is asking for a seat.",
    "start_failed": "The match could not start by itself.",
    "close_failed": "The game's code failed to close a round.",
    "file_failed": "The game file has failed.",
    "host_asked": "The game file has a question for you.",
}
_OF_ANY_SECRET = "There is news for you."


class Notification(Model):
    title: str
    body: str
    stream_id: str
    """The match or season that a tap opens."""
    top_id: str
    holder: str
    """With `top_id`, this names the seat that the browser holds."""
    deadline: datetime | None = omitted_when_none()
    """A reminder has it, so that the browser can say it in its own time zone."""


def body_for(stream: Snapshot, viewer: Caller, seen: Seen) -> str | None:
    """Returns a notification's text, or None. Only a commit's last notable event gets one."""
    head, commit = stream.head, seen.commit
    in_person = commit.actor if commit.actor and not commit.actor.entered_by else None
    is_own = in_person and (in_person.person, in_person.role) == (viewer.person, viewer.role)
    if is_own and viewer.person and not commit.is_public:
        return None
    told = [
        (number, event, stream.kind.tell(head, commit, event))
        for number, event in enumerate(commit.events)
        if event.audience.includes(viewer) and (not viewer.is_host or _needs_a_host(event))
    ]
    notable = [(n, event, each.wording.caption) for n, event, each in told if each.notable]
    if not notable or notable[-1][0] != seen.number:
        return None
    public = " ".join(text for _, event, text in notable if event.audience.everybody)
    hints = (_hint(stream, event) for _, event, _ in notable if not event.audience.everybody)
    if len(public) > _LONGEST_BODY:
        public = f"{public[:_LONGEST_BODY]}…"
    # Beside public news no hint is given, since it would show who has been told something more.
    return public or " ".join(dict.fromkeys(hints))


def _hint(stream: Snapshot, event: LoggedEvent) -> str:
    if event.type == "deadline_near":
        return words.reminder(stream.match, stream.now)
    return _OF_SECRETS.get(event.type, _OF_ANY_SECRET)


def _needs_a_host(event: LoggedEvent) -> bool:
    is_waiting = event.type == "match_paused" and event.data.get("paused_by") != "host"
    return is_waiting or event.type in _OF_SECRETS
