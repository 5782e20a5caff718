"""A game's rules. The lobby, the clock, the log and the routes are shared."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from datetime import datetime
from random import Random
from typing import Any, Generic, NamedTuple

from pydantic import Field
from typing_extensions import TypeVar

from atua_engine.events import Notice
from atua_engine.game.banking import Banking, purse_of
from atua_engine.game.file_judging import FileJudging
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
    judges_itself: bool = Field(default=False, description="Its settings have a game file.")
    # A form offers a recipe only where it fits. The settings of a game file do not say these.
    takes_garnets: bool = Field(default=False, exclude=True)
    most_players: int | None = Field(default=None, exclude=True)
    uses_a_jury: bool = Field(default=False, exclude=True)


class Traits(NamedTuple):
    """What the engine must know of one match. `Game` has a constant of the same name for each."""

    is_judged_by_host: bool
    waiting_is_public: bool
    seats_hold_secrets: bool
    keeps_secrets: bool
    judges_itself: bool


class Game(ABC, Generic[SettingsT, StateT, ActionT]):
    """The base class of games. Every method is pure, and raises `Refusal` for illegal play."""

    id: str
    title: str
    designer: str
    summary: str
    shapes: Shapes

    words: Words[SettingsT, Any] = Words()
    repairs: Repairs[SettingsT, StateT] = Repairs()
    hosting: Hosting[SettingsT, StateT] = Hosting()
    banking: Banking[SettingsT, StateT] = Banking()
    """Used only if the state has a `purse`."""
    recorder: Recorder[SettingsT, StateT, Any] | None = None
    file_judging: FileJudging[Any, StateT] | None = None

    recipes: Sequence[Recipe] = ()
    players: range = range(2, 21)
    default_schedule: Schedule = ManualSchedule.model_construct(type="manual")
    opening_is_public: bool = False
    """Whether everybody may know what `draw` gave. Otherwise it is the host's until the reveal."""
    host_is_always_blind: bool = False
    is_judged_by_host: bool = False
    """Whether the host decides the result. Such a host cannot be blind."""
    judges_itself: bool = False
    """Whether the match has a game file. Only `traits` can know that."""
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
    """The action types exempt from limits. Each must end the round or the player's part in it."""
    refusals: Mapping[str, str] = {}
    """The game's own error codes and what each means, for the contract."""

    max_stake: int = 0
    """The most garnets that a season's member brings to a match, as the entry's `garnets`."""
    settings_outside_seasons: tuple[str, ...] = ()
    """The names of the settings that would hand out garnets, which a season therefore refuses."""

    version: int = 1
    """Increase this with each change to the rules that gives the same play another result."""
    earlier_versions: tuple[int, ...] = ()
    """The older versions that the code still supports, by reading `Position.rules_version`."""

    has_purse: bool = False
    """This is set for a game whose state has the field `purse: Purse`."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        purse = cls.shapes.state.model_fields.get("purse") if "shapes" in vars(cls) else None
        has_purse = purse is not None and purse.annotation is Purse
        if has_purse and "transfer_garnets" not in cls.shapes.action_types:
            cls.has_purse, cls.max_stake = True, cls.max_stake or MAX_STAKE
            cls.shapes = cls.banking.extending(cls.shapes)

    # Every game implements these.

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
        """Returns what a viewer sees. Build it up from what they may know; never strip a state."""

    # These have defaults that suit most games.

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
        """Runs after `begin`, before anybody acts. Override it to deal cards by `at.chance`."""
        return Move(at.state, self.deal(at.state))

    def shown_settings(self, settings: SettingsT, state: Any, *, secrets: bool) -> SettingsT:
        """Returns the settings as they now stand, less any that are secret from this viewer.

        In the lobby, `state` is None.
        """
        return settings

    def may_close_early(self, state: StateT) -> bool:
        """Returns False where `close_early` would betray who has acted."""
        return True

    def asks_to_close_early(self, state: StateT) -> bool:
        """Returns whether the open round closes early even without the option `close_early`."""
        return False

    def deadline(self, state: StateT, scheduled: datetime, now: datetime) -> datetime | None:
        """Returns the open round's deadline in place of `scheduled`, or None to have none."""
        return scheduled

    def most_staked(self, settings: SettingsT) -> int:
        """Returns `max_stake`, or 0 if a match with these settings takes no garnets in."""
        return self.max_stake

    def introduce(self, state: StateT) -> Model | None:
        """Returns a new round's introduction, in a game that has `Shapes.introduction`."""
        return None

    def round_title(self, state: StateT) -> str | None:
        """Returns the open round's own title, such as "Night 2", if it has one."""
        return None

    def turn(self, state: StateT) -> PlayerId | None:
        """Returns the player whose turn the open round is, if everybody may know."""
        return None

    def is_in(self, state: StateT, player: PlayerId) -> bool:
        """Returns False for a player who is out of the game."""
        return True

    def has_left(self, state: StateT, player: PlayerId) -> bool:
        """Returns True for a player who has given up their seat, which a latecomer can take."""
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
        """Returns each player's prizes, by asset. Garnets among them must be in `payout` too."""
        return {}

    def upgrade_events(self, stored_format: int, events: list[Json]) -> None:
        """Migrates one commit's events, in place, from an earlier storage format."""


AnyGame = Game[Any, Any]
