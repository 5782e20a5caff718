"""How a round goes on record. Without a `Recorder`, every action is kept and played again."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from atua_engine.game.moves import Position, SettingsT, StateT
from atua_engine.model import Model, PlayerId

RecordT = TypeVar("RecordT", bound=Model)


class Recorder(ABC, Generic[SettingsT, StateT, RecordT]):
    """A game extends this if its actions are too many to keep, or must not all be kept."""

    model: type[RecordT]

    @abstractmethod
    def record(self, state: StateT) -> RecordT:
        """Returns what the players have done in the open round."""

    @abstractmethod
    def replay(self, at: Position[SettingsT, StateT], record: RecordT) -> StateT:
        """Returns the state after replaying the record. Raises a `Refusal` for illegal play."""

    def shown_to(self, record: RecordT, player: PlayerId | None) -> RecordT:
        """Returns the record without what stays secret from this player. It must still replay."""
        return record
