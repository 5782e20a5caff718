"""Somebody on a roster, and the ways to name them."""

from collections.abc import Callable, Iterable
from typing import Annotated, Protocol, TypeVar

from pydantic import AfterValidator, BaseModel, Field, StringConstraints, ValidationInfo

from atua_engine.errors import Code, Invalid, Refusal
from atua_engine.look_alikes import look_alike
from atua_engine.model import Input, PlayerId
from atua_engine.quoting import as_name
from atua_engine.text import Name

InputT = TypeVar("InputT", bound=Input)

EXTERNAL, BY_NAME = "external:", "name:"
_SCALARS, _COLLECTIONS = (str, int), (tuple, list, set, frozenset)

ExternalId = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=128, pattern=r"^[^\x00-\x1f\x7f]*$"
    ),
]


Room = Annotated[
    ExternalId,
    Field(description="Your own id for where it is played. Only the API key can give it."),
]


class Person(Input):
    name: Name
    external_id: ExternalId | None = Field(default=None, description="Your own id for this person.")


class _Reference(str):
    """Marks a string that names a player, so that `references_in` can find it."""

    __slots__ = ()


def _resolved(named: str, info: ValidationInfo) -> str:
    """Marks a reference, after looking it up if the validation context is a function."""
    return _Reference(info.context(named) if callable(info.context) else named)


# A player in an action. A caller may give a member's id instead, and a host also `external:` and an
# external id. The rules always get the id of a player of the match.
PlayerRef = Annotated[PlayerId, Field(max_length=len(EXTERNAL) + 128), AfterValidator(_resolved)]


# A season's member in a request: their id, or for a host also `external:` and an external id.
MemberRef = Annotated[str, Field(max_length=len(EXTERNAL) + 128)]


def references_in(model: BaseModel) -> list[str]:
    """Returns each `PlayerRef` in a model, however deep it lies."""
    found, values = [], list(vars(model).values())
    for value in values:  # The list grows as containers are met.
        if type(value) is _Reference:
            found.append(str(value))
        elif isinstance(value, dict):
            values += (*value, *value.values())
        elif isinstance(value, _COLLECTIONS):
            values += value
        elif not isinstance(value, _SCALARS) and isinstance(value, BaseModel):
            values += vars(value).values()
    return found


def with_player_ids(given: InputT, look_up: Callable[[str], PlayerId]) -> InputT:
    """Returns the model with each `PlayerRef` replaced by the id that `look_up` returns."""
    references = references_in(given)
    if all(look_up(named) == named for named in references):
        return given
    resolved = given.model_validate(given.model_dump(by_alias=True), context=look_up)
    if len(references_in(resolved)) < len(references):
        raise Invalid({"": "must not name one player in two ways"})
    return resolved


class Named(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def external_id(self) -> str | None: ...


def require_distinct(person: Person, others: Iterable[Named]) -> None:
    for other in others:
        if look_alike(person.name, other.name):
            raise Refusal(
                Code.NAME_TAKEN, f"Somebody here is already called {as_name(other.name)}."
            )
        if person.external_id is not None and other.external_id == person.external_id:
            raise Refusal(
                Code.EXTERNAL_ID_TAKEN, f"{as_name(other.name)} already has this external_id."
            )
