"""Builds a host's form from the model that receives it, so that the two cannot drift apart.

Each attribute of such a model is annotated with `InForm`, which says how the host is asked for it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from atua_engine.game import MAX_NAME, forms
from atua_engine.game.fields import Choice, Field, Fixed, Group, ListOf, OneOf, Text
from atua_engine.games.sealed_orders import limits
from atua_engine.model import Input, Json, PlayerId


@dataclass(frozen=True)
class Nameable:
    """The players and the values that a host can choose from in a form."""

    players: Mapping[PlayerId, str]
    card_values: Sequence[str]
    number_values: Sequence[str]


@dataclass(frozen=True)
class InForm:
    """How the host's form asks for one attribute of a model."""

    title: str
    widget: Callable[[str, Nameable], Field | None] | None = None
    """Makes the form's field from the title, or returns None if there is nothing to choose from.
    Without a widget, the field follows from the attribute's type and bounds."""
    as_filled: Callable[[Any], Any] = lambda stored: stored
    """Converts the attribute's value to what the host would have entered in that field."""
    example: str | None = None
    position: int = 0
    """A form shows its fields in the order of this number, and then in the model's order."""


def form_of(model: type[Input], title: str, nameable: Nameable) -> Group:
    """Returns a group with a field for each attribute of the model."""
    fields: dict[str, Field | Json] = {}
    if "kind" in model.model_fields:
        fields["kind"] = Fixed(get_args(model.model_fields["kind"].annotation)[0])
    attributes = attributes_of(model)
    from_types = forms.fields_of(model, [name for name, how in attributes.items() if how.widget])
    for name, how in sorted(attributes.items(), key=lambda pair: pair[1].position):
        if how.widget is None:
            fields[name] = _titled(from_types[name], how)
        elif field := how.widget(how.title, nameable):
            fields[name] = field
    described = model.model_fields.items()
    optional = [info.alias or name for name, info in described if not info.is_required()]
    return Group(title, fields, optional)


def as_filled(given: Input) -> Json:
    """Returns what a host would have entered in the model's form to get this instance."""
    filled, attributes = given.model_dump(mode="json", by_alias=True), attributes_of(type(given))
    for name, info in type(given).model_fields.items():
        if (key := info.alias or name) in filled and key in attributes:
            filled[key] = attributes[key].as_filled(getattr(given, name))
    return filled


def attributes_of(model: type[Input]) -> dict[str, InForm]:
    """Returns each attribute's `InForm`, and raises `TypeError` if one has none."""
    found = {}
    for name, info in model.model_fields.items():
        how = next((each for each in info.metadata if isinstance(each, InForm)), None)
        if how:
            found[info.alias or name] = how
        elif name != "kind":
            raise TypeError(f"{model.__name__}.{name} needs an `InForm` annotation")
    return found


def _titled(schema: Json, how: InForm) -> Json:
    kept = {key: part for key, part in schema.items() if key not in ("description", "default")}
    return kept | {"title": how.title} | ({"examples": [how.example]} if how.example else {})


# Widgets that several models use


def lines_in_form(title: str, example: str, position: int = 0) -> InForm:
    """Returns an `InForm` that asks for a list as one text, with an item on each line."""
    text = Text(title, limits.BYTES_OF_FIELDS, [example])
    return InForm(title, lambda *_: text, _as_lines, position=position)


def _as_lines(items: Any) -> str:
    return ("\n".join(map(str, items)) or "-") if isinstance(items, list | tuple) else str(items)


def cards(title: str, _: Nameable) -> Text:
    longest = limits.CARDS_IN_A_DEAL * (MAX_NAME + len(", "))
    return Text(title, longest, ["Rock, Paper, Scissors"], description="Commas part them.")


def cards_as_filled(hand: Sequence[str]) -> str:
    return ", ".join(hand) or "-"


def board_name(title: str, _: Nameable) -> Text:
    return Text(title, MAX_NAME, ["Board"])


def card_value(title: str, nameable: Nameable) -> Choice | None:
    return _one_of(title, nameable.card_values)


def number_value(title: str, nameable: Nameable) -> Choice | None:
    return _one_of(title, nameable.number_values)


def _one_of(title: str, names: Sequence[str]) -> Choice | None:
    return Choice(title, zip(names, names, strict=True)) if names else None


def players(title: str, nameable: Nameable, least: int = 0) -> ListOf | None:
    player = Choice("Player", nameable.players.items())
    most = len(nameable.players)
    return ListOf(title, player, least, most, distinct=True) if most else None


def group_in_form(title: str) -> InForm:
    """Returns an `InForm` that asks for a group of players, which `values.Group` parses."""
    return InForm(title, _group, _group_as_filled)


def _group(title: str, nameable: Nameable) -> OneOf:
    groups = []
    if listed := players("Players", nameable, least=1):
        groups.append(Group("Some players", {"who": Fixed("players"), "players": listed}))
    if value := card_value("Value", nameable):
        card = Text("Card", MAX_NAME, ["Wolf"])
        holders = {"who": Fixed("holders"), "value": value, "card": card}
        groups.append(Group("Whoever holds a card", holders))
    groups.append(Group("The jury", {"who": Fixed("jury")}))
    groups.append(Group("The finalists", {"who": Fixed("finalists")}))
    return OneOf(title, groups)


def _group_as_filled(group: Any) -> Json:
    if isinstance(group, dict):
        [(value, card)] = group.items()
        return {"who": "holders", "value": value, "card": card}
    return {"who": "players", "players": [*group]} if isinstance(group, tuple) else {"who": group}
