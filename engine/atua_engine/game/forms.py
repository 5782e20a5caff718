"""Forms: JSON Schemas so plain that a front end or a bot can fill in any of them.

A form is made of the typed fields in `fields`.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from atua_engine.game.fields import Choice, Field, Fixed, Group, ListOf, Scalar, Text, Tick
from atua_engine.model import Input, Json
from atua_engine.text import MAX_MESSAGE

_KEPT = (
    *("type", "title", "description", "default", "examples", "const", "required"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
    *("minLength", "maxLength", "minItems", "maxItems"),
)

# Each form that takes a pasted table has these optional fields.
TABLE_TICKS = {
    "add": Tick("Add the amounts and cards, instead of setting them"),
    "again": Tick("Even if the same amounts were added before"),
}


@dataclass(frozen=True)
class Form:
    """What somebody fills in for an action or a control. An action gets its `type` and `round`."""

    label: str
    fields: Mapping[str, Field | Json] = field(default_factory=dict)
    optional: Collection[str] = ()
    description: str | None = None
    confirm: str | None = None
    """A question to ask first, for what cannot be taken back."""
    ends_match: bool = False

    def schema(self, fixed: Mapping[str, Scalar] = {}) -> Json:
        """Returns the schema of the whole body. `fixed` holds values that cannot be changed."""
        constants = {name: Fixed(value) for name, value in fixed.items()}
        fields = {**constants, **self.fields, **constants}
        return Group(self.label, fields, self.optional, description=self.description).schema()


def message_form(label: str, names: Mapping[Any, str]) -> Form:
    """Returns the form of a host's message to everybody, or to some of these people."""
    fields: dict[str, Field] = {
        "text": Text("Message", MAX_MESSAGE, ["The red door was the right one."])
    }
    if names:
        title = "To whom? If you name nobody, everybody sees it."
        recipient = Choice("Recipient", names.items())
        fields["to"] = ListOf(title, recipient, 1, len(names), distinct=True)
        fields["together"] = Tick("Let them know who else got it")
    ask = "Send this message? If it names nobody, it goes to everybody. It cannot be unsent."
    return Form(label, fields, optional=["to", "together"], confirm=ask)


def fields_of(model: type[Input], without: Collection[str] = ()) -> dict[str, Json]:
    """Returns a simplified JSON Schema for each field of a model, for use in a form."""
    whole = _schema_of(model)

    def plain(schema: Json) -> Json:
        if "$ref" in schema:
            target = whole["$defs"][schema["$ref"].rpartition("/")[2]]
            return plain(target | {k: v for k, v in schema.items() if k != "$ref"})
        kept = {key: schema[key] for key in _KEPT if key in schema}
        if branches := schema.get("anyOf") or schema.get("oneOf"):
            entries = [plain(branch) for branch in branches if branch.get("type") != "null"]
            titled = [{"title": entry.get("type", "")} | entry for entry in entries]
            return kept | {"oneOf": titled} if len(entries) > 1 else entries[0] | kept
        if "enum" in schema:
            titles = schema.get("x-titles", {})
            options = ((v, titles.get(v) or str(v).replace("_", " ")) for v in schema["enum"])
            return Choice("Choice", options).schema() | kept
        if "properties" in schema:
            kept["properties"] = {name: plain(each) for name, each in schema["properties"].items()}
        if "items" in schema:
            kept["items"] = plain(schema["items"])
        if kept.get("type") == "string" and "const" not in kept:
            kept.setdefault("examples", [kept.get("title", "Text")[: kept.get("maxLength")]])
        return kept

    return {name: plain(each) for name, each in whole["properties"].items() if name not in without}


@cache
def _schema_of(model: type[Input]) -> Json:
    return model.model_json_schema()
