"""The caller's identity, which decides what they see, what they may do and what is recorded."""

from dataclasses import dataclass
from typing import Literal, cast

from atua_engine.model import HostId, MemberId, PersonId, PlayerId, Proxy

Role = Literal["host", "player", "spectator"]


@dataclass(frozen=True, slots=True)
class NamedHost:
    id: HostId
    name: str


@dataclass(frozen=True, slots=True)
class Caller:
    role: Role
    """A season's member has the role "player", and the API key has the role "host"."""
    person: PersonId | None = None
    """The player or member who is calling, or for whom a host is acting."""
    blind: bool = False
    """A blind host may play too, and so is told no secret."""
    authority: Proxy | None = None
    """Set if the caller used a host's token or the API key, even to act for a person."""
    host: NamedHost | None = None
    """The named host who is calling, for themselves or for a person."""

    @property
    def is_host(self) -> bool:
        return self.role == "host"

    @property
    def has_key(self) -> bool:
        return self.authority == "api_key"

    @property
    def entered_by(self) -> Proxy | None:
        """Who is acting in a person's name. It is None when the person acts for themselves."""
        return self.authority if self.person else None

    @property
    def player_id(self) -> PlayerId | None:
        """`person`, typed for use in a match."""
        return cast("PlayerId | None", self.person)

    @property
    def member_id(self) -> MemberId | None:
        """`person`, typed for use in a season."""
        return cast("MemberId | None", self.person)


HOST = Caller("host", authority="host")
BLIND_HOST = Caller("host", blind=True, authority="host")
API_KEY = Caller("host", authority="api_key")
SPECTATOR = Caller("spectator")
