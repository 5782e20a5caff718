"""What a game fills in. The lobby, the clock, the log and the routes are shared."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from random import Random
from typing import TYPE_CHECKING, Annotated, Any, Generic, TypeVar

from pydantic import Field, StrictInt, StringConstraints, TypeAdapter

from atua_engine.errors import Refusal
from atua_engine.events import EventData, Notice
from atua_engine.model import CloseCause, Input, Model, PlayerId, Proxy
from atua_engine.schedule import ManualSchedule, Schedule
from atua_engine.text import Name

SettingsT = TypeVar("SettingsT", bound=Input)
StateT = TypeVar("StateT", bound=Model)
Json = dict[str, Any]

RoundNumber = Annotated[StrictInt, Field(ge=0, le=1_000_000)]
ExternalId = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=128, pattern=r"^[^\x00-\x1f\x7f]*$"
    ),
]


class Person(Input):
    name: Name
    external_id: ExternalId | None = Field(None, description="Your own id for this person.")


class Entry(Person):
    """A place on the roster. A game may add what a player brings along."""


class Action(Input):
    """Something that a player does. Each kind narrows `type` to its own name."""

    if TYPE_CHECKING:  # As a field it would come first, and change what stored receipts hash.
        type: str


class RoundAction(Action):
    """Names its round, so that it can never land in a later one."""

    round: RoundNumber


class Offer(Model):
    """An entry of `legal_actions`. Each kind narrows `type` to that of its action."""

    type: str


class Result(Model):
    winners: tuple[PlayerId, ...]


@dataclass(frozen=True)
class Shapes:
    """A game's models. Validation, storage and the contract are all derived from them."""

    settings: type[Input]
    opening: type[Model]
    """Whatever chance decided before round 1. Public."""
    state: type[Model]
    view: type[Model]
    action: tuple[type[Action], ...]
    offer: tuple[type[Offer], ...]
    stood: type[Model]
    """What the players had done when a round closed."""
    outcome: type[Model]
    """What followed from that, for a replay to be compared with."""
    result: type[Result]
    entry: type[Entry] = Entry
    summary: type[Model] | None = None
    """What everybody is told about a closed round."""
    explanation: type[EventData] | None = None
    """The secret account of a round, for the host, the preview and the reveal."""
    events: tuple[type[EventData], ...] = ()


@dataclass(frozen=True, slots=True)
class Position(Generic[SettingsT, StateT]):
    settings: SettingsT
    round: int
    state: StateT
    rules_version: int
    """The `Game.version` that the match started under."""


@dataclass(frozen=True, slots=True)
class Move(Generic[StateT]):
    state: StateT
    notices: Sequence[Notice] = ()
    closes_round: bool = False
    restarts_clock: bool = False


@dataclass(frozen=True, slots=True)
class Closing(Generic[StateT]):
    state: StateT
    outcome: Model
    ends_match: bool
    summary: Model | None = None
    explanation: EventData | None = None
    notices: Sequence[Notice] = ()
    abandoned: bool = False
    """Nobody is playing any more, so the match should pause."""
    struck: bool = False
    """What was said in this round must be kept nowhere, so it cannot be reopened."""


@dataclass(frozen=True, slots=True)
class Verdict(Generic[StateT]):
    state: StateT
    result: Result
    notices: Sequence[Notice] = ()


class Game(ABC, Generic[SettingsT, StateT]):
    """Every method is pure, and raises `Refusal` for what the rules forbid."""

    id: str
    title: str
    designer: str
    summary: str
    shapes: Shapes
    version: int = 1
    """Raised with each ruling that changes what follows from the same play."""
    default_schedule: Schedule = ManualSchedule.model_construct(type="manual")
    host_is_always_blind: bool = False
    waiting_is_public: bool = False
    """Whether everybody may know who has yet to act."""
    seats_hold_secrets: bool = True
    """Whether a seat's new holder learns something secret, even after `hand_over`."""
    refusals: Mapping[str, str] = {}
    """The game's own error codes and what each means, for the contract."""
    secret_actions: tuple[str, ...] = ()
    """The action types whose content no other player may learn. The shared tests check that."""
    unlimited_actions: tuple[str, ...] = ()
    """The action types that no allowance stops. Each must end the round or the player's part."""
    short_match: Mapping[str, Any] = {}
    """Settings for a match that is over in a few rounds."""

    @cached_property
    def actions(self) -> TypeAdapter[Action]:
        union: Any = reduce(or_, self.shapes.action)
        return TypeAdapter(Annotated[union, Field(discriminator="type")])

    # Setting up

    @abstractmethod
    def seats(self, settings: SettingsT) -> range:
        """The numbers of players that can start."""

    def with_seats(self, settings: SettingsT, seats: int) -> SettingsT:
        """The settings for a host who starts with fewer players than planned."""
        return settings

    @abstractmethod
    def draw(self, settings: SettingsT, players: Sequence[PlayerId], rng: Random) -> Model:
        """The opening. This is the only place where chance enters."""

    @abstractmethod
    def begin(self, settings: SettingsT, roster: Mapping[PlayerId, Any], opening: Any) -> StateT:
        """The state of round 1. Refuses an opening that `draw` could not have given."""

    # Playing

    @abstractmethod
    def act(
        self, at: Position[SettingsT, StateT], player: PlayerId, action: Any, by: Proxy | None
    ) -> Move[StateT]: ...

    @abstractmethod
    def close(self, at: Position[SettingsT, StateT], cause: CloseCause) -> Closing[StateT]: ...

    @abstractmethod
    def judge(self, at: Position[SettingsT, StateT]) -> Verdict[StateT]: ...

    # Showing

    @abstractmethod
    def waiting_for(self, state: StateT) -> Sequence[PlayerId]: ...

    @abstractmethod
    def offers(self, at: Position[SettingsT, StateT], player: PlayerId) -> Sequence[Offer]:
        """What this player can do now. If the round waits for them, that action comes first."""

    @abstractmethod
    def view(self, state: StateT, player: PlayerId | None, *, secrets: bool, over: bool) -> Model:
        """Built from what this viewer may have, never by deleting from the state."""

    def is_in(self, state: StateT, player: PlayerId) -> bool:
        """False for a player who is out of the game."""
        return True

    def explain_unfinished(self, state: StateT) -> EventData | None:
        """What the reveal tells of the round that was open when the host ended the match."""
        return None

    def sheet(self, state: StateT, result: Any) -> Sequence[Json]:
        """The standings for the host's spreadsheet: a row for each player, with `player_id`."""
        return [row.model_dump() for row in result.standings]

    # The host's repairs

    @abstractmethod
    def drop_open(self, state: StateT) -> StateT:
        """Forgets what was handed in for the open round, because the match ends before it does."""

    def reopen(self, before: Position[SettingsT, StateT], since: StateT) -> Move[StateT]:
        """Goes back to the moment `before` a close. `since` is the state that is given up."""
        return Move(before.state)

    def bar_to_reopening(self, state: StateT) -> str | None:
        """Why the last closed round cannot be played again, if it cannot."""
        return None

    def hand_over(self, state: StateT, player: PlayerId) -> StateT:
        """The seat gets a new token."""
        return state

    def dismiss(self, state: StateT, player: PlayerId, by: Proxy) -> Move[StateT]:
        """The host takes a player out during play."""
        raise Refusal("wrong_status", "The match is under way. This works in the lobby.")

    # Replaying

    @abstractmethod
    def stood(self, state: StateT) -> Model: ...

    @abstractmethod
    def restage(self, at: Position[SettingsT, StateT], stood: Any) -> StateT:
        """Takes a round from its opening to what `stood` at its close, by the rules."""

    # Bots, which know only what a front end knows

    @abstractmethod
    def improvise(self, offer: Json, rng: Random) -> Json:
        """A random action that this entry of `legal_actions` allows."""

    def narrate(self, event: Json) -> Sequence[str]:
        """Lines that tell of one event in the host's feed."""
        return ()
