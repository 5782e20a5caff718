"""The host's actions within a game's rules. They are recorded and replayed like a player's."""

from collections.abc import Sequence
from typing import Any, Generic

from atua_engine.game.moves import Move, Position, SettingsT, StateT


class Hosting(Generic[SettingsT, StateT]):
    """A game that has a `Shapes.host_action` extends this."""

    blind_actions: tuple[str, ...] = ()
    """The action types that a host who sees no secrets may use too."""

    def offers(self, at: Position[SettingsT, StateT]) -> Sequence[str]:
        """Returns the types of the actions that the host can take now."""
        return ()

    def is_awaited(self, state: StateT) -> bool:
        """Returns whether the round waits for the host to take the first action in `offers`."""
        return False

    def act(self, at: Position[SettingsT, StateT], action: Any) -> Move[StateT]:
        raise NotImplementedError
