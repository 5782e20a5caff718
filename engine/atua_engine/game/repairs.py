"""What a reopening, an early end or a change of players does to a game's state."""

from typing import Generic

from atua_engine.errors import Code, Refusal
from atua_engine.events import EventData
from atua_engine.game.moves import Move, Position, SettingsT, StateT
from atua_engine.model import PlayerId, Proxy


class Repairs(Generic[SettingsT, StateT]):
    """Repairs change a state without an action, so a game that has its own needs a `Recorder`."""

    def cut_short(self, state: StateT) -> StateT:
        """The host ends the match while a round is open. This state is judged."""
        return state

    def explain_unfinished(self, state: StateT) -> EventData | None:
        """Returns what the reveal tells of the round that was cut short."""
        return None

    def reopen(self, before: Position[SettingsT, StateT], since: StateT) -> Move[StateT]:
        """Goes back to the moment `before` a close. `since` is the state that is given up."""
        return Move(before.state)

    def resume(self, at: Position[SettingsT, StateT]) -> Move[StateT] | None:
        """Returns a move that ends the match if it cannot go on after a pause, or else None."""
        return None

    def bar_to_reopening(self, state: StateT) -> str | None:
        """Says why the last closed round cannot be played again, or gives None if it can."""
        return None

    def hand_over(self, state: StateT, player: PlayerId, predecessor: str | None) -> StateT:
        """The seat gets a new token. With a new holder, `predecessor` is the old one's name."""
        return state

    @property
    def can_dismiss(self) -> bool:
        return type(self).dismiss is not Repairs.dismiss

    def dismiss(self, state: StateT, player: PlayerId, by: Proxy) -> Move[StateT]:
        """The host takes a player out during play."""
        raise Refusal(Code.WRONG_STATUS, "Nobody can leave this game once it is under way.")

    @property
    def can_seat_late(self) -> bool:
        return type(self).seat_late is not Repairs.seat_late

    def seat_late(self, state: StateT, player: PlayerId) -> StateT:
        """Somebody joins during play."""
        raise Refusal(Code.WRONG_STATUS, "The match is under way.", hint="This works in the lobby.")

    def invites_late(self, settings: SettingsT) -> bool:
        """Says whether the join code goes on working during play."""
        return False
