"""Somebody on a roster, and the ways to name them."""

from collections.abc import Iterable
from typing import Annotated, Protocol

from pydantic import AfterValidator, Field, StringConstraints, ValidationInfo

from atua_engine.errors import Refusal
from atua_engine.look_alikes import look_alike
from atua_engine.model import Input, PlayerId
from atua_engine.text import Name

EXTERNAL = "external:"

ExternalId = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=128, pattern=r"^[^\x00-\x1f\x7f]*$"
    ),
]


class Person(Input):
    name: Name
    external_id: ExternalId | None = Field(default=None, description="Your own id for this person.")


def _resolved(named: PlayerId, info: ValidationInfo) -> PlayerId:
    """The context, where there is one, is a function that looks the person up."""
    return info.context(named) if callable(info.context) else named


# A player's id in an action.
# A host may give `external:` and an external id instead, and the rules still get the id.
PlayerRef = Annotated[PlayerId, Field(max_length=len(EXTERNAL) + 128), AfterValidator(_resolved)]


class Named(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def external_id(self) -> str | None: ...


def require_distinct(person: Person, others: Iterable[Named]) -> None:
    for other in others:
        if look_alike(person.name, other.name):
            raise Refusal("name_taken", f"Somebody here is already called {other.name}.")
        if person.external_id is not None and other.external_id == person.external_id:
            raise Refusal("external_id_taken", f"{other.name} already has this external_id.")
