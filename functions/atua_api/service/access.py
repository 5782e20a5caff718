"""From a credential to a caller. The checks run in this order: credential, stream, role."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import cast
from urllib.parse import unquote

from atua_api.service import keys
from atua_api.service.kinds import NOUNS, kind_of
from atua_api.service.runtime import Runtime
from atua_api.service.vault import STREAM_ID, Token
from atua_api.service.visits import Credential, Ticket, Visit, Who, no_such
from atua_api.store import items
from atua_api.store.heads import Head
from atua_api.store.items import ApiKey
from atua_engine.callers import API_KEY, SPECTATOR, Caller, NamedHost
from atua_engine.errors import Code, Refusal
from atua_engine.match import views
from atua_engine.model import PersonId, StreamId
from atua_engine.people import EXTERNAL

_STREAM_ID = re.compile(STREAM_ID)


def unauthorized() -> Refusal:
    return Refusal(Code.UNAUTHORIZED, "The credential is unknown, or has been replaced or revoked.")


def authenticate(runtime: Runtime, bearer: str | None) -> Credential:
    """Returns a genuine key or token. `admit` checks whether a token has been replaced."""
    if bearer is None:
        raise Refusal(Code.UNAUTHORIZED, "Send a credential as Authorization: Bearer <credential>.")
    credential = runtime.vault.read_token(bearer) or keys.find(runtime.store, bearer)
    if credential is None:
        raise unauthorized()
    return credential


def require_key(runtime: Runtime, credential: Credential, *, publishable_too: bool) -> ApiKey:
    if isinstance(credential, Token):
        _own_head(runtime, credential)
        raise Refusal(Code.FORBIDDEN, "This needs an API key, not a match's token.")
    if credential.publishable and not publishable_too:
        raise Refusal(Code.FORBIDDEN, "A publishable key can only create matches.")
    return credential


def admit(runtime: Runtime, ticket: Ticket) -> Visit:
    """Lets a caller into the stream as it is stored, even if a round is overdue."""
    credential = ticket.credential
    if isinstance(credential, Token):
        head = _reached_by_token(runtime, credential, ticket.stream_id)
    else:
        head = _reached_by_key(runtime, credential, ticket.stream_id)
    if head is None or ticket.noun not in (None, NOUNS[head.prefix]):
        raise no_such(ticket.noun or "match")
    visit = Visit(runtime, head, runtime.now(), SPECTATOR, ticket)
    visit.caller = caller_with(visit, credential)
    if ticket.as_host is not None:
        visit.caller = _acting_as_host(visit, ticket.as_host.strip())
    if ticket.as_person is not None:
        visit.caller = _acting_for(visit, ticket.as_person.strip())
    if lacking := what_is_lacking(ticket.who, visit.caller):
        raise Refusal(Code.FORBIDDEN, lacking)
    return visit


def what_is_lacking(who: Who, caller: Caller) -> str | None:
    """Returns why the caller's role is not among `who`, or None if it is."""
    match who:
        case Who.PLAYER if caller.role != "player":
            return "This needs a player's token, or the Atua-Player header."
        case Who.HOST if not caller.is_host:
            return "Only the host can do this."
        case Who.HOST_OR_PLAYER if caller.role == "spectator":
            return "Only the host or that player can do this."
        case Who.KEY if not (caller.is_host and caller.has_key):
            return "This needs the API key."
    return None


def _own_head(runtime: Runtime, token: Token) -> Head | None:
    head = runtime.streams.load(token.stream_id)
    if head and head.generation(token.holder) != token.generation:
        if token.holder in items.SHARED_HOLDERS:
            raise unauthorized()
        if _is_a_hosts(token.holder):
            raise Refusal(Code.UNAUTHORIZED, "You are no longer a host here.")
        raise Refusal(Code.UNAUTHORIZED, kind_of(head).shut_out(head, token.holder))
    return head


def _reached_by_token(runtime: Runtime, token: Token, stream_id: StreamId) -> Head | None:
    """Returns the stream's head if the token is that stream's or its season's, or else None."""
    own = _own_head(runtime, token)
    if own is None or own.id == stream_id:
        return own
    head = None if own.match_id else _named_head(runtime, stream_id)
    return head if head and head.parent_id == own.id else None


def _reached_by_key(runtime: Runtime, key: ApiKey, stream_id: StreamId) -> Head | None:
    head = _named_head(runtime, stream_id)
    if head is None or head.owner != key.owner or runtime.streams.is_orphan(head):
        return None
    return head


def _named_head(runtime: Runtime, stream_id: StreamId) -> Head | None:
    return runtime.streams.load(stream_id) if _STREAM_ID.fullmatch(stream_id) else None


def _is_a_hosts(holder: str) -> bool:
    """Returns whether a holder is a named host, such as h2."""
    return holder[0] == "h" and holder != items.HOST


def _named_host(visit: Visit, named: str) -> Caller:
    host = visit.hosts.host(named)
    return replace(visit.kind.host(visit.head), host=NamedHost(host.id, host.name))


def _acting_as_host(visit: Visit, named: str) -> Caller:
    if not visit.caller.has_key:
        raise Refusal(Code.FORBIDDEN, "Atua-Host needs the API key.")
    for spelling in (named, unquote(named)):
        with suppress(Refusal):
            return _named_host(visit, spelling)
    raise Refusal(Code.FORBIDDEN, "Only a host can do this, and Atua-Host names none here.")


def caller_with(visit: Visit, credential: Credential) -> Caller:
    head = visit.head
    if isinstance(credential, ApiKey):
        require_key(visit.runtime, credential, publishable_too=False)
        return API_KEY
    kind, holder = kind_of(head), credential.holder
    if holder == items.HOST:
        return kind.host(head)
    if _is_a_hosts(holder):
        return _named_host(visit, holder)
    person = kind.aliases(head).get(holder) or cast("PersonId", holder)
    if person in head.people:
        return Caller("player", person)
    if person != holder:
        raise Refusal(Code.FORBIDDEN, kind.shut_out(head, person))
    return SPECTATOR  # A member who has no seat in this match watches it too.


def _acting_for(visit: Visit, named: str) -> Caller:
    caller, head = visit.caller, visit.head
    if caller.is_host and named == items.SPECTATOR:
        return SPECTATOR
    if not caller.is_host or (caller.blind and not views.sees_secrets(visit.match, caller)):
        raise Refusal(Code.FORBIDDEN, "Atua-Player needs the API key, or a host who is not blind.")
    by_name: dict[str, PersonId] = {EXTERNAL + id: who for who, id in head.people.items() if id}
    by_name |= {alias: who for alias, who in visit.kind.aliases(head).items() if who in head.people}
    by_name |= {who: who for who in head.people}
    # Browsers send only Latin-1 in a header, so any other id has to come percent-encoded.
    if person := by_name.get(named) or by_name.get(unquote(named)):
        return Caller("player", person, authority=caller.authority, host=caller.host)
    hint = "It takes p3, external:<id> or spectator."
    raise Refusal(Code.NOT_FOUND, "Atua-Player names nobody here.", hint=hint)
