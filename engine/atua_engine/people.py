"""Somebody on a roster."""

from typing import Annotated

from pydantic import Field, StringConstraints

from atua_engine.model import Input
from atua_engine.text import Name

ExternalId = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=128, pattern=r"^[^\x00-\x1f\x7f]*$"
    ),
]


class Person(Input):
    name: Name
    external_id: ExternalId | None = Field(default=None, description="Your own id for this person.")
