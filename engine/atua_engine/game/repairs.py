"""What a reopening, an early end or a change of players does to a game's state."""

from typing import Generic

from atua_engine.errors import Code, Refusal
from atua_engine.events import EventData
from atua_engine.game.moves import Move, Position, SettingsT, StateT
from atua_engine.model import PlayerId, Proxy


class Repairs(Generic[SettingsT, StateT]):
    """Repairs change a state without an action, so a game that has its own needs a `Recorder`."""

    def cut_short(self, state: StateT) -> StateT:
        """Returns the state to judge when the host ends the match during a round."""
        return state

    def explain_unfinished(self, state: StateT) -> EventData | None:
        """Returns the secrets of the round in which the host ended the match, if it has any."""
        return None

    def reopen(self, before: Position[SettingsT, StateT], since: StateT) -> Move[StateT]:
        """Undoes a close. `before` is the position then, and `since` the state to be discarded."""
        return Move(before.state)

    def resume(self, at: Position[SettingsT, StateT]) -> Move[StateT] | None:
        """Returns a move that ends the match if it cannot go on after a pause, or else None."""
        return None

    def bar_to_reopening(self, state: StateT) -> str | None:
        """Returns the reason why the last closed round cannot be reopened, or None if it can."""
        return None

    def hand_over(self, state: StateT, player: PlayerId, predecessor: str | None) -> StateT:
        """Returns the state once a seat has a new token. `predecessor` names a replaced holder."""
        return state

    @property
    def can_dismiss(self) -> bool:
        return type(self).dismiss is not Repairs.dismiss

    def dismiss(self, state: StateT, player: PlayerId, by: Proxy) -> Move[StateT]:
        """Returns the move by which the host removes a player during play."""
        raise Refusal(Code.WRONG_STATUS, "Nobody can leave this game once it is under way.")

    @property
    def can_seat_late(self) -> bool:
        return type(self).seat_late is not Repairs.seat_late

    def seat_late(self, state: StateT, player: PlayerId) -> StateT:
        """Returns the state with a player added during play."""
        raise Refusal(Code.WRONG_STATUS, "The match is under way.", hint="This works in the lobby.")

    def invites_late(self, settings: SettingsT) -> bool:
        """Returns whether the join code goes on working during play."""
        return False
