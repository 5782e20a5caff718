"""A game's rules. The lobby, the clock, the log and the routes are shared."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Generic, NamedTuple

from typing_extensions import TypeVar

from atua_engine.events import Notice
from atua_engine.game.banking import Banking, purse_of
from atua_engine.game.hosting import Hosting
from atua_engine.game.moves import Closing, Move, Position, SettingsT, StateT, Verdict
from atua_engine.game.purse import MAX_STAKE, Purse, TransferGarnets
from atua_engine.game.recording import Recorder
from atua_engine.game.repairs import Repairs
from atua_engine.game.schedule import ManualSchedule, Schedule
from atua_engine.game.shapes import Action, NoOpening, Offer, RoundOffer, Shapes
from atua_engine.game.words import Words
from atua_engine.model import CloseCause, Json, Model, PlayerId, Proxy

ActionT = TypeVar("ActionT", bound=Action, default=Any)


class Recipe(Model):
    """Settings that a host can start from."""

    name: str
    summary: str
    settings: Json


class Traits(NamedTuple):
    """What the engine must know of one match. `Game` has a constant of the same name for each."""

    is_judged_by_host: bool
    waiting_is_public: bool
    seats_hold_secrets: bool
    keeps_secrets: bool


class Game(ABC, Generic[SettingsT, StateT, ActionT]):
    """Every method is pure, and raises `Refusal` for what the rules forbid."""

    id: str
    title: str
    designer: str
    summary: str
    shapes: Shapes

    words: Words[SettingsT, Any] = Words()
    repairs: Repairs[SettingsT, StateT] = Repairs()
    hosting: Hosting[SettingsT, StateT] = Hosting()
    banking: Banking[SettingsT, StateT] = Banking()
    """It is used only if the state has a `purse`."""
    recorder: Recorder[SettingsT, StateT, Any] | None = None

    recipes: Sequence[Recipe] = ()
    players: range = range(2, 21)
    default_schedule: Schedule = ManualSchedule.model_construct(type="manual")
    opening_is_public: bool = False
    """Whether everybody may know what `draw` gave. Otherwise it is the host's until the reveal."""
    host_is_always_blind: bool = False
    is_judged_by_host: bool = False
    """The result is the host's word, so they cannot be blind."""
    waiting_is_public: bool = False
    """Whether everybody may know who has yet to act."""
    seats_hold_secrets: bool = True
    """Whether a seat's new holder learns something secret, even after `Repairs.hand_over`."""
    keeps_secrets: bool = True
    """Whether any secret is left at the end. Such secrets wait for the host's reveal."""
    public_actions: tuple[str, ...] = ()
    """The action types that others may learn of at once. The shared suite checks the rest."""
    open_actions: tuple[str, ...] = ()
    """The action types whose forms anybody may see. They need `waiting_is_public`."""
    unlimited_actions: tuple[str, ...] = ()
    """The action types that no allowance stops. Each must end the round or the player's part."""
    refusals: Mapping[str, str] = {}
    """The game's own error codes and what each means, for the contract."""

    max_stake: int = 0
    """The most garnets that a season's member takes into it. They are `garnets` in the entry."""
    settings_outside_seasons: tuple[str, ...] = ()
    """The names of the settings that would hand out garnets, which a season therefore refuses."""

    version: int = 1
    """Raise it with each ruling that changes what follows from the same play."""
    earlier_versions: tuple[int, ...] = ()
    """The versions that the rules still honour, by `Position.rules_version`. Others are refused."""

    has_purse: bool = False
    """This is set for a game whose state has the field `purse: Purse`."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        purse = (
            vars(cls)["shapes"].state.model_fields.get("purse") if "shapes" in vars(cls) else None
        )
        if (
            purse
            and purse.annotation is Purse
            and "transfer_garnets" not in cls.shapes.action_types
        ):
            cls.has_purse, cls.max_stake = True, cls.max_stake or MAX_STAKE
            cls.shapes = cls.banking.extending(cls.shapes)

    # What every game says

    @abstractmethod
    def begin(self, settings: SettingsT, roster: Mapping[PlayerId, Any], opening: Any) -> StateT:
        """Returns the state of round 1. It refuses an opening that `draw` could not have given."""

    @abstractmethod
    def waiting_for(self, state: StateT) -> Sequence[PlayerId]: ...

    @abstractmethod
    def act(
        self, at: Position[SettingsT, StateT], player: PlayerId, action: ActionT, by: Proxy | None
    ) -> Move[StateT]: ...

    @abstractmethod
    def close(self, at: Position[SettingsT, StateT], cause: CloseCause) -> Closing[StateT]: ...

    @abstractmethod
    def judge(self, at: Position[SettingsT, StateT]) -> Verdict[StateT]: ...

    @abstractmethod
    def view(self, state: StateT, player: PlayerId | None, *, secrets: bool, over: bool) -> Model:
        """Build this from what the viewer may have, and never by deleting from the state."""

    # What most games share

    def traits(self, settings: SettingsT) -> Traits:
        """Returns the class's constants. Override it if they depend on a match's settings."""
        return Traits(*(getattr(self, name) for name in Traits._fields))

    def seats(self, settings: SettingsT) -> range:
        """Returns the numbers of players that can start."""
        return self.players

    def with_seats(self, settings: SettingsT, seats: int) -> SettingsT:
        """Returns the settings for a host who starts with fewer players than planned."""
        return settings

    def draw(self, settings: SettingsT, players: Sequence[PlayerId], rng: Random) -> Model:
        """Draws the opening, which `begin` is given. Any later draw is by `Position.chance`."""
        return NoOpening()

    def deal(self, state: StateT) -> Sequence[Notice]:
        """Returns what players are told as the match starts."""
        return ()

    def set_up(self, at: Position[SettingsT, StateT]) -> Move[StateT]:
        """Follows `begin`, before anybody acts. Override it to deal cards by `at.chance`."""
        return Move(at.state, self.deal(at.state))

    def shown_settings(self, settings: SettingsT, state: Any, *, secrets: bool) -> SettingsT:
        """Returns the settings as they now stand, less any that are secret from this viewer.

        In the lobby, `state` is None.
        """
        return settings

    def may_close_early(self, state: StateT) -> bool:
        """Returns False where `close_early` would betray who has acted."""
        return True

    def most_staked(self, settings: SettingsT) -> int:
        """Returns `max_stake`, or 0 if a match with these settings takes no garnets in."""
        return self.max_stake

    def introduce(self, state: StateT) -> Model | None:
        """Introduces a round, in a game that has `Shapes.introduction`."""
        return None

    def is_in(self, state: StateT, player: PlayerId) -> bool:
        """Returns False for a player who is out of the game."""
        return True

    def has_left(self, state: StateT, player: PlayerId) -> bool:
        """Gives True for a player who has given up their seat, which a latecomer can then have."""
        return False

    def offers(self, at: Position[SettingsT, StateT], player: PlayerId) -> Sequence[Offer]:
        """Returns what this player can do now. If they are awaited, that action comes first."""
        models = self.shapes.action_types if self.is_in(at.state, player) else {}
        own = (type for type, model in models.items() if model is not TransferGarnets)
        return [RoundOffer(type=type, round=at.round) for type in own]

    def payout(self, state: StateT) -> Mapping[PlayerId, int]:
        """Returns the garnets that each player takes out of a judged match, prizes included."""
        return purse_of(state).balances if self.has_purse else {}

    def prizes(self, result: Any) -> Mapping[PlayerId, Mapping[str, int]]:
        """Gives each player's prizes, by asset. Any garnets among them are part of `payout` too."""
        return {}

    def upgrade_events(self, stored_format: int, events: list[Json]) -> None:
        """Brings the events of one commit up to date, in place, if an earlier Atua stored them."""


AnyGame = Game[Any, Any]
