"""The model of a question that the host asks."""

from typing import Annotated, Literal

from pydantic import Field

from atua_engine.game import fields as form_fields
from atua_engine.game import keeping_lines
from atua_engine.games.sealed_orders import limits
from atua_engine.games.sealed_orders.field_kinds import KINDS, AnyField
from atua_engine.games.sealed_orders.field_kinds.text import TextField
from atua_engine.games.sealed_orders.host_inputs import (
    InForm,
    Nameable,
    as_filled,
    form_of,
    group_in_form,
)
from atua_engine.games.sealed_orders.values import Group
from atua_engine.model import Input, Model, PlayerId, omitted_when_false, omitted_when_none


def _fields_in_form(title: str, nameable: Nameable) -> form_fields.Field:
    kinds = (form_of(kind, kind.title_in_form, nameable) for kind in KINDS.values())
    return form_fields.ListOf(title, form_fields.OneOf("Field", kinds), 1, limits.MAX_FIELDS)


def _shows_in_form(title: str, _: Nameable) -> form_fields.Field:
    shows = [("nothing", "Nothing"), ("totals", "The totals"), ("answers", "Who answered what")]
    warning = (
        "All who are asked see it. So if you ask by a secret card, “Who answered what” tells them"
        " who else holds that card."
    )
    return form_fields.Choice(title, shows, default="nothing", description=warning)


class Label(Model):
    """Describes one field of a question, so that its answers can be displayed."""

    name: str
    label: str
    kind: str | None = omitted_when_none("The field's kind. Events from before 0.4 lack it.")
    of_players: bool = omitted_when_false("Its answers name players.")


class Question(Input):
    text: Annotated[
        str,
        keeping_lines(limits.MAX_QUESTION_TEXT),
        InForm("Question", example="Which door do you take?"),
    ] = Field(json_schema_extra={"minLength": 1, "maxLength": limits.MAX_QUESTION_TEXT})
    fields: Annotated[
        tuple[Annotated[AnyField, Field(discriminator="kind")], ...],
        InForm("Fields", _fields_in_form, lambda fields: list(map(as_filled, fields))),
    ] = Field(max_length=limits.MAX_FIELDS)
    of: Annotated[Group | None, group_in_form("For whom, if not for everybody else")] = (
        omitted_when_none("Who is asked. The default is everybody whom no other question names.")
    )
    final: Annotated[bool, InForm("An answer cannot be replaced", position=2)] = omitted_when_false(
        "An answer cannot be replaced.", strict=True
    )
    turns: Annotated[bool, InForm("They take turns, a round each", position=1)] = (
        omitted_when_false("It is put to one of its players in each round.", strict=True)
    )
    public: Annotated[bool, InForm("Everybody sees this question", position=1)] = (
        omitted_when_false("Everybody sees the question and who is asked.", strict=True)
    )
    shows: Annotated[
        Literal["nothing", "totals", "answers"], InForm("What the close shows", _shows_in_form)
    ] = Field("nothing", description="What the close shows to players.")

    @property
    def labels(self) -> tuple[Label, ...]:
        return tuple(
            Label(name=each.name, label=each.title, kind=each.kind, of_players=each.names_players)
            for each in self.fields
        )

    @property
    def players_named(self) -> list[PlayerId]:
        of_players = (field for field in self.fields if field.names_players)
        groups = (self.of, *(getattr(field, "among", None) for field in of_players))
        return [player for group in groups if isinstance(group, tuple) for player in group]

    @property
    def texts(self) -> list[TextField]:
        """The fields that take a free text. Together they may have `MAX_TEXT` characters."""
        return [field for field in self.fields if isinstance(field, TextField)]


Questions = Annotated[tuple[Question, ...], Field(max_length=limits.MAX_QUESTIONS)]
