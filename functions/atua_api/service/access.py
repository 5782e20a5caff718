"""From a credential to a viewer. The checks run in this order: credential, stream, role."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, Literal, TypeVar
from urllib.parse import unquote

from atua_api.service import keys
from atua_api.service.runtime import Runtime
from atua_api.service.vault import STREAM_ID, Token
from atua_api.store import items
from atua_api.store.heads import Head
from atua_api.store.items import ApiKey
from atua_api.store.matches import MatchHead
from atua_api.store.seasons import SeasonHead
from atua_engine.errors import Refusal
from atua_engine.events import Viewer
from atua_engine.match.views import has_no_secret_left, sees_secrets, why_secrets_stay
from atua_engine.model import PlayerId, Proxy, StreamId
from atua_engine.people import EXTERNAL

Credential = ApiKey | Token
# Who may use a match's route. The API key counts as every kind of host, and "key" is it alone.
Who = Literal[
    "anyone",
    "player",
    "host",
    "sighted_host",
    "token_giving_host",
    "key",
    "host_or_player",
    "reader_of_secrets",
]

H = TypeVar("H", bound=Head, covariant=True)

_STREAM_ID = re.compile(STREAM_ID)
_NEEDED: dict[Who, str] = {
    "player": "This needs a player's token, or the Atua-Player header.",
    "host": "Only the host can do this.",
    "sighted_host": "Only a host who is not blind can do this.",
    "token_giving_host": "Only a host who may know a seat's secrets can take its token.",
    "host_or_player": "Only the host or that player can do this.",
    "key": "This needs the API key.",
}


@dataclass(frozen=True, slots=True)
class Claim:
    """What a request asks for: to come into this stream in this role."""

    credential: Credential
    stream_id: StreamId
    who: Who
    as_player: str | None = None
    kind: type[Head] | None = None
    """What the stream must be, if not just any."""


@dataclass(frozen=True, slots=True)
class Visit(Generic[H]):
    """A claim that was granted, and the stream as it was then."""

    head: H
    viewer: Viewer
    now: datetime
    claim: Claim | None = None
    """None for a guest, who has only a join code."""

    @property
    def authority(self) -> Proxy:
        by_key = self.claim and isinstance(self.claim.credential, ApiKey)
        return "api_key" if by_key else "host"

    @property
    def proxy(self) -> Proxy | None:
        return self.authority if self.claim and self.claim.as_player else None

    def seeing(self, head: Head) -> "Visit[Any]":
        return Visit(head, self.viewer, self.now, self.claim)


def unauthorized() -> Refusal:
    return Refusal("unauthorized", "The credential is unknown, or has been replaced or revoked.")


def no_such_match() -> Refusal:
    return Refusal("not_found", "There is no such match for this credential.")


def no_such_season() -> Refusal:
    return Refusal("not_found", "There is no such season for this credential.")


def authenticate(runtime: Runtime, bearer: str | None) -> Credential:
    """A token is only checked to be genuine here. Whether it still holds is in its stream."""
    if bearer is None:
        raise Refusal("unauthorized", "Send a credential as Authorization: Bearer <credential>.")
    credential = runtime.vault.read_token(bearer) or keys.find(runtime.store, bearer)
    if credential is None:
        raise unauthorized()
    return credential


def require_key(runtime: Runtime, credential: Credential, *, publishable_too: bool) -> ApiKey:
    if isinstance(credential, Token):
        _own_head(runtime, credential)
        raise Refusal("forbidden", "This needs an API key, not a match's token.")
    if credential.publishable and not publishable_too:
        raise Refusal("forbidden", "A publishable key can only create matches.")
    return credential


def admit(runtime: Runtime, claim: Claim) -> Visit[Any]:
    credential, head = claim.credential, _claimed_head(runtime, claim)
    viewer, by_key = _viewer(runtime, head, credential), isinstance(credential, ApiKey)
    if claim.as_player is not None:
        if not passes_as("sighted_host", viewer, head, by_key=by_key):
            raise Refusal("forbidden", "Atua-Player needs the API key, or a host who is not blind.")
        viewer = Viewer("player", _named_player(head, claim.as_player))
    if not passes_as(claim.who, viewer, head, by_key=by_key):
        if claim.who == "reader_of_secrets" and isinstance(head, MatchHead):
            raise Refusal("forbidden", why_secrets_stay(head.match))
        raise Refusal("forbidden", _NEEDED[claim.who])
    return Visit(head, viewer, runtime.now(), claim)


def require_trust(visit: Visit[Head], **given: object) -> None:
    """An external id and metadata speak to the key's owner, so no stranger may give them."""
    if visit.head.from_publishable_key and visit.authority != "api_key":
        refuse_from_strangers(**given)


def refuse_from_strangers(**given: object) -> None:
    for name in (name for name, value in given.items() if value is not None):
        raise Refusal(
            "forbidden", f"Where a publishable key was used, only the API key can give {name}."
        )


def seat_named(visit: Visit[MatchHead], named: str) -> PlayerId:
    require_may_name(visit, named)
    return visit.head.match.seat_of(named)


def require_may_name(visit: Visit[Head], named: str) -> None:
    """Players may not use external ids, since they could find out who has which."""
    if named.startswith(EXTERNAL) and visit.viewer.role != "host" and not visit.proxy:
        raise Refusal("forbidden", "Only the host or the API key can name a player by external id.")


def _own_head(runtime: Runtime, token: Token) -> Head | None:
    head = runtime.streams.load(token.stream_id)
    if head and head.generation(token.holder) != token.generation:
        if token.holder in items.SHARED_HOLDERS:
            raise unauthorized()
        raise Refusal("unauthorized", head.shut_out(PlayerId(token.holder)))
    return head


def _claimed_head(runtime: Runtime, claim: Claim) -> Head:
    credential, stream_id = claim.credential, claim.stream_id
    if isinstance(credential, Token):
        head = _reached_by_token(runtime, credential, stream_id)
    else:
        head = _reached_by_key(runtime, credential, stream_id)
    if head is None or not isinstance(head, claim.kind or Head):
        raise no_such_season() if claim.kind is SeasonHead else no_such_match()
    return head


def _reached_by_token(runtime: Runtime, token: Token, stream_id: StreamId) -> Head | None:
    """Its own stream, or one of its season's matches."""
    own = _own_head(runtime, token)
    if own is None or own.id == stream_id:
        return own
    head = _named_head(runtime, stream_id) if isinstance(own, SeasonHead) else None
    return head if head and head.season_id == own.id else None


def _reached_by_key(runtime: Runtime, key: ApiKey, stream_id: StreamId) -> Head | None:
    head = _named_head(runtime, stream_id)
    if head is None or head.owner != key.owner:
        return None
    # A deleted season's matches are gone at once, though a worker has yet to erase them.
    season_id = head.season_id if isinstance(head, MatchHead) else None
    return None if season_id and not runtime.streams.exists(season_id) else head


def _named_head(runtime: Runtime, stream_id: StreamId) -> Head | None:
    return runtime.streams.load(stream_id) if _STREAM_ID.fullmatch(stream_id) else None


def _viewer(runtime: Runtime, head: Head, credential: Credential) -> Viewer:
    if isinstance(credential, ApiKey):
        require_key(runtime, credential, publishable_too=False)
        return Viewer("host")
    if credential.holder == items.HOST:
        return Viewer("host", blind=isinstance(head, MatchHead) and head.match.blind_host)
    seat = _seats_of_members(head).get(credential.holder, credential.holder)
    if seat in head.people:
        return Viewer("player", PlayerId(seat))
    if seat != credential.holder:
        raise Refusal("forbidden", head.shut_out(PlayerId(seat)))
    return Viewer("spectator")  # Or a member who has no seat in this match.


def _seats_of_members(head: Head) -> dict[str, PlayerId]:
    return dict(head.match.seats_of_members.items()) if isinstance(head, MatchHead) else {}


def passes_as(who: Who, viewer: Viewer, head: Head, *, by_key: bool) -> bool:
    if who == "key":
        return viewer.role == "host" and by_key
    if not isinstance(head, MatchHead):  # A season's host is never blind.
        return who in ("anyone", viewer.role) or (who, viewer.role) == ("sighted_host", "host")
    match = head.match
    if who == "host_or_player":
        return viewer.role != "spectator"
    if who == "reader_of_secrets":
        return viewer.role == "host" or has_no_secret_left(match)
    if who == "sighted_host":
        return viewer.role == "host" and sees_secrets(match, viewer)
    if who == "token_giving_host":
        # A seat's token outlives the end if the last round can still be reopened.
        over_for_good = match.status == "finished" and match.undoable is None
        harmless = over_for_good or not match.rules.seats_hold_secrets
        return viewer.role == "host" and (not viewer.blind or harmless)
    return who in ("anyone", viewer.role)


def _named_player(head: Head, name: str) -> PlayerId:
    people = head.people
    seats: dict[str, PlayerId] = {EXTERNAL + id: person for person, id in people.items() if id}
    seats |= {member: seat for member, seat in _seats_of_members(head).items() if seat in people}
    seats |= {person: person for person in people}
    # Browsers send only Latin-1 in a header, so any other id has to come percent-encoded.
    if seat := seats.get(name) or seats.get(unquote(name)):
        return seat
    raise Refusal("not_found", "Atua-Player names nobody here. It takes p3 or external:<id>.")
