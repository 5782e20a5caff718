"""How a round goes on record. Without a `Recorder`, every action is kept and played again."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from atua_engine.game.moves import Position, SettingsT, StateT
from atua_engine.model import Model, PlayerId

RecordT = TypeVar("RecordT", bound=Model)


class Recorder(ABC, Generic[SettingsT, StateT, RecordT]):
    """For a game whose actions are too many or too large to keep, or must not all be kept."""

    model: type[RecordT]

    @abstractmethod
    def record(self, state: StateT) -> RecordT:
        """Gives what the players have done in the open round."""

    @abstractmethod
    def replay(self, at: Position[SettingsT, StateT], record: RecordT) -> StateT:
        """Takes a round from its opening to that record, refusing what the rules forbid."""

    def shown_to(self, record: RecordT, player: PlayerId | None) -> RecordT:
        """For a player's or spectator's export: without what no reveal opens. It must replay."""
        return record
