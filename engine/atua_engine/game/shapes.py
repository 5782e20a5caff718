"""A game's models. Validation, storage and the contract are all derived from them."""

from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import Annotated, Any, Protocol, get_args, runtime_checkable

from pydantic import Field, StrictInt, TypeAdapter

from atua_engine.events import EventData
from atua_engine.model import Input, Model, PlayerId
from atua_engine.people import Person

RoundNumber = Annotated[StrictInt, Field(ge=0, le=1_000_000)]


class NoSettings(Input):
    pass


class NoOpening(Model):
    pass


class Entry(Person):
    """A place on the roster. A game may add what a player brings along."""


class Action(Input):
    """Something that a player does. Each kind narrows `type` to its own name."""

    type: str


class RoundAction(Action):
    """Such an action names its round, so that it can never land in a later one."""

    round: RoundNumber


class HostAction(RoundAction):
    """This stands for any game's host action, where a route or the contract needs one name."""


class Offer(Model):
    """An entry of `legal_actions`. Its `type` is that of its action."""

    type: str


class RoundOffer(Offer):
    round: int


class Result(Model):
    """A game may add `standings`: a row with `player_id` for each player, best first."""

    winners: tuple[PlayerId, ...]


@runtime_checkable
class NamesLosers(Protocol):
    """A result that also says who lost. A season shows that."""

    losers: tuple[PlayerId, ...]


@runtime_checkable
class HasStandings(Protocol):
    standings: tuple[Model, ...]


@dataclass(frozen=True)
class Shapes:
    state: type[Model]
    """Everything that the referee knows."""
    view: type[Model]
    """What one viewer is shown of the state."""
    action: tuple[type[Action], ...]
    events: tuple[type[EventData], ...] = ()
    host_action: tuple[type[RoundAction], ...] = ()
    settings: type[Input] = NoSettings
    entry: type[Entry] = Entry
    opening: type[Model] = NoOpening
    """Whatever chance decided before round 1. `Game.opening_is_public` says who may know it."""
    offer: tuple[type[Offer], ...] = (RoundOffer,)
    result: type[Result] = Result
    introduction: type[Model] | None = None
    """What everybody is told about a round as it opens."""
    summary: type[Model] | None = None
    """What everybody is told about a closed round."""
    explanation: type[EventData] | tuple[type[EventData], ...] | None = None
    """The secret account of a round, for the host, the preview and the reveal. Without one, they
    show the round's actions."""
    outcome: type[Model] | None = None
    """The result of a close, which a replay must reproduce. It defaults to the whole state."""

    @cached_property
    def explanations(self) -> tuple[type[EventData], ...]:
        given = self.explanation or ()
        return given if isinstance(given, tuple) else (given,)

    @cached_property
    def action_types(self) -> dict[str, type[Action]]:
        return {type_of(action): action for action in self.action}

    @cached_property
    def any_action(self) -> TypeAdapter[Action]:
        return _any_of(self.action)

    @cached_property
    def host_action_types(self) -> dict[str, type[RoundAction]]:
        return {type_of(action): action for action in self.host_action}

    @cached_property
    def any_host_action(self) -> TypeAdapter[RoundAction]:
        return _any_of(self.host_action or (HostAction,))


def _any_of(actions: tuple[type[Action], ...]) -> TypeAdapter[Any]:
    union: Any = reduce(or_, actions)
    tagged: Any = Annotated[union, Field(discriminator="type")]
    return TypeAdapter(tagged if type_of(actions[0]) else union)


def type_of(action: type[Action]) -> str:
    """Returns the `Literal` value of an action's `type` field, or "" if it has none."""
    return "".join(get_args(action.model_fields["type"].annotation)[:1])
