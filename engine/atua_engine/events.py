"""Events, and who may see them. There is no event without an audience."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from atua_engine.model import Model, PlayerId

Role = Literal["host", "player", "spectator"]


@dataclass(frozen=True, slots=True)
class Viewer:
    role: Role
    player_id: PlayerId | None = None
    blind: bool = False
    """A host who also plays, and so is told no secret."""


class Audience(Model):
    everybody: bool = False
    players: tuple[PlayerId, ...] = ()
    even_a_blind_host: bool = False
    """A host who is not blind is in every audience."""

    def includes(self, viewer: Viewer) -> bool:
        """Never changes for an event and a viewer, which is what keeps cursors valid."""
        if self.everybody:
            return True
        if viewer.role == "host":
            return self.even_a_blind_host or not viewer.blind
        return viewer.player_id in self.players


class EventData(Model):
    type: ClassVar[str]


@dataclass(frozen=True, slots=True)
class Notice:
    """Something to tell, and to whom."""

    data: EventData
    audience: Audience
    round: int = 0
    """Filled in by the match."""


def public(data: EventData) -> Notice:
    return Notice(data, Audience(everybody=True))


def secret(data: EventData, *players: PlayerId) -> Notice:
    """For these players, and for a host who is not blind."""
    return Notice(data, Audience(players=players))
