"""A caller shows a ticket, and is let in for a visit."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple, cast
from urllib.parse import unquote

from atua_api.service import claims, credentials
from atua_api.service.kinds import NOUNS, AnyKind, kind_of
from atua_api.service.runtime import Runtime
from atua_api.service.vault import Token
from atua_api.store import items
from atua_api.store.heads import Head
from atua_api.store.items import ApiKey
from atua_api.store.matches import MatchHead
from atua_api.store.seasons import SeasonHead
from atua_engine.callers import Caller
from atua_engine.claims import ClaimInfo
from atua_engine.errors import Code, Refusal
from atua_engine.hosts import Hosts
from atua_engine.match.state import Match
from atua_engine.model import MemberId, PlayerId, StreamId
from atua_engine.people import EXTERNAL
from atua_engine.season.state import Season

Credential = ApiKey | Token


class Who(Enum):
    """The callers that an operation is for. The API key counts as a host."""

    # Outside a stream
    PUBLIC = auto()
    OWNER = auto()
    CREATOR = auto()
    """An owner, whose key may also be a publishable one."""
    # These two check their credentials themselves.
    CLAIMANT = auto()
    ANYBODY_KNOWN = auto()

    # In a stream
    ANYONE = auto()
    PLAYER = auto()
    HOST = auto()
    HOST_OR_PLAYER = auto()
    KEY = auto()


class Ticket(NamedTuple):
    """What a request shows to be let in: its credential, the stream, and whom it acts for."""

    credential: Credential
    stream_id: StreamId
    as_person: str | None = None
    """The header Atua-Player."""
    as_host: str | None = None
    """The header Atua-Host."""
    who: Who = Who.ANYONE
    permit: "Callable[[Visit], object] | None" = None
    """A check of the caller that goes beyond their role."""
    noun: str | None = None
    """Either "match" or "season", or None if either will do."""
    needs_game: bool = True


@dataclass(eq=False, repr=False)
class Snapshot:
    """A stream as it was loaded at one moment."""

    runtime: Runtime
    head: Head
    now: datetime

    @property
    def kind(self) -> AnyKind:
        return kind_of(self.head)

    @property
    def noun(self) -> str:
        return NOUNS[self.head.prefix]

    @property
    def match_head(self) -> MatchHead:
        return cast("MatchHead", self.head)

    @property
    def match(self) -> Match:
        return self.match_head.match

    @cached_property
    def season_head(self) -> SeasonHead:
        """The head of the season that the stream is, or belongs to."""
        parent_id = self.head.parent_id
        head = self.runtime.streams.load(parent_id) if parent_id else self.head
        if head is None:
            raise no_such("match")
        return cast("SeasonHead", head)

    @property
    def season(self) -> Season:
        return self.season_head.season

    @property
    def its_season(self) -> Season | None:
        """The season of a match, if it has one."""
        return self.season if self.head.parent_id else None

    @property
    def top(self) -> Head:
        """The head that has this stream's credentials and hosts: its season's, or else its own."""
        return self.season_head if self.head.parent_id else self.head

    @property
    def hosts(self) -> Hosts:
        return self.top.hosts

    @property
    def host_had_a_token(self) -> bool:
        return self.match_head.host_had_a_token


@dataclass(eq=False, repr=False)
class Visit(Snapshot):
    """A caller who has been let into a stream."""

    caller: Caller
    ticket: Ticket | None = None
    """None for somebody who has just made the stream, or joined it."""

    @property
    def blind(self) -> bool:
        return self.caller.blind

    def seeing(self, head: Head) -> "Visit":
        return Visit(self.runtime, head, self.now, self.caller, self.ticket)

    def view(self) -> Any:
        """Returns the caller's view of the match or season."""
        code = self.credential_of(items.GUESTS) if self.caller.is_host else None
        view = self.kind.view(self.head, self.caller, code)
        return view.but(claims=self.claims) if self.head.claims else view

    @property
    def claims(self) -> list[ClaimInfo]:
        """The waiting claims that this caller may see."""
        return claims.shown_to(self.head, self.caller, self.now) if self.head.claims else []

    @property
    def holder(self) -> str:
        """The holder of this caller's credential. In a season's match it is one of the season's."""
        ticket = self.ticket
        if ticket and isinstance(ticket.credential, Token) and ticket.as_person is None:
            return ticket.credential.holder
        self.require_own_credential()
        return self._member_id or credentials.holder_of(self.caller)

    def require_own_credential(self) -> None:  # H5
        """Refuses to act for a player whose place in the season has gone to a substitute."""
        acting_for = self.ticket.as_person if self.ticket else None
        # A member's id stands for whoever holds that place now.
        if acting_for and self._member_id and unquote(acting_for).strip() != self._member_id:
            from atua_engine.season import matches  # Most cold starts need no season.

            matches.require_same_holder(self.match, self.season.member(self._member_id))

    @property
    def _member_id(self) -> MemberId | None:
        seat, tie = self.caller.player_id, self.match.season if self.head.parent_id else None
        return tie.members[seat] if tie and seat else None

    def credential_of(self, holder: str) -> str:
        return credentials.of(self.runtime, self.head, holder)

    def seat_named(self, named: str) -> PlayerId:
        self.require_may_name(named)
        return self.match.seat_of(named)

    def require_may_name(self, named: str) -> None:
        """Refuses an external id from a player, who could otherwise find out who has which."""
        if named.startswith(EXTERNAL) and not self.caller.authority:
            only = "Only the host or the API key can name a player by external id."
            raise Refusal(Code.FORBIDDEN, only)

    def require_trust(self, **given: object) -> None:
        if self.head.from_publishable_key and not self.caller.has_key:
            refuse_from_strangers(**given)

    def require_key_for(self, room: str | None) -> None:
        if room is not None and not self.caller.has_key:
            raise Refusal(Code.FORBIDDEN, "Only the API key can give a room.")


def refuse_from_strangers(**given: object) -> None:
    """Refuses each field that is not None. It is for callers who came by a publishable key."""
    names = [name for name, value in given.items() if value is not None]
    if names:
        only = f"Where a publishable key was used, only the API key can give {names[0]}."
        raise Refusal(Code.FORBIDDEN, only)


def no_such(noun: str) -> Refusal:
    return Refusal(Code.NOT_FOUND, f"There is no such {noun} for this credential.")
