"""A form as a tree of fields, built from its JSON Schema. The leaves are inputs."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from atua_client import Json
from atua_discord import inputs
from atua_discord.inputs import Input, Menu
from atua_discord.screens import INPUTS_IN_A_MODAL, OPTIONS_IN_A_MENU

_MOST_MENUS_FOR_A_CHOICE = 4
# This format is the bot's own, for a field that is somebody on the server.
MEMBER = "discord-member"
_YES_OR_NO = ((True, "Yes"), (False, "No"))


class Edit(NamedTuple):
    """An action that adds an item to a list, or removes one."""

    label: str
    apply: Callable[[], object]


class Field:
    """A field with a fixed value, and the base class of those that ask for a value."""

    def __init__(self, schema: Json) -> None:
        self.schema = schema

    def inputs(self, above: str, *, required: bool) -> Iterator[Input]:
        """Yields the inputs that apply, given the choices so far. `above` prefixes their titles."""
        return iter(())

    def edits(self, above: str) -> Iterator[Edit]:
        return iter(())

    def value(self) -> Any:
        """Returns the value, or None if the field is left out. Raises `Unfit` for a bad one."""
        return self.schema["const"]

    def is_touched(self) -> bool:
        return False


class Leaf(Field):
    def __init__(self, input: Input) -> None:
        super().__init__(input.schema)
        self.input, self.title = input, input.title

    def inputs(self, above: str, *, required: bool) -> Iterator[Input]:
        self.input.title, self.input.is_required = _within(above, self.title), required
        yield self.input

    def value(self) -> Any:
        return self.input.value()

    def is_touched(self) -> bool:
        return not self.input.is_empty()


class Group(Field):
    def __init__(self, id: str, schema: Json, *, ticks: bool) -> None:
        super().__init__(schema)
        self.is_required, held = False, schema.get("default") or {}
        self.fields: dict[str, Field] = {}
        for n, (name, field) in enumerate(schema["properties"].items()):
            own = {"title": name} | _starting(_with_condition(field, schema), held.get(name))
            self.fields[name] = build(f"{id}-{n}", own, ticks=ticks)

    def inputs(self, above: str, *, required: bool) -> Iterator[Input]:
        self.is_required = required
        for name, is_asked in self._asked().items():
            field, own = self.fields[name], self.fields[name].schema
            is_required = name in self.schema.get("required", ()) or (
                is_asked and "x-when" in own and "x-optional" not in own
            )
            is_needed = (required or self.is_touched()) and is_required
            # The boxes of an optional group would not say by themselves what they are for.
            is_vague = isinstance(field, Group) and (not is_needed or "x-total" in field.schema)
            prefix = _within(above, own["title"]) if is_vague else above
            yield from field.inputs(prefix, required=is_needed)

    def edits(self, above: str) -> Iterator[Edit]:
        for field in self.fields.values():
            yield from field.edits(above)

    def value(self) -> Json | None:
        if not (self.is_required or self.is_touched()):
            return None
        asked = (name for name, is_asked in self._asked().items() if is_asked)
        values = {name: self.fields[name].value() for name in asked}
        given = {name: value for name, value in values.items() if value is not None}
        if "x-total" in self.schema:
            with _blaming(self.fields.values()):
                inputs.check_total(self.schema, given)
        return given

    def is_touched(self) -> bool:
        return any(field.is_touched() for field in self.fields.values())

    def _asked(self) -> dict[str, bool]:
        """Returns the fields to show, each with whether it is asked for certain.

        A field with `x-when` is shown until a choice rules it out, so that one modal can take both.
        """
        shown: dict[str, bool] = {}
        for name, field in self.fields.items():
            condition = field.schema.get("x-when", {})
            chosen = {key: _chosen_in(self.fields[key]) for key in condition if key in shown}
            if all(key in chosen and chosen[key] in (None, *condition[key]) for key in condition):
                shown[name] = all(shown[key] and chosen[key] is not None for key in condition)
        return shown


class Variants(Leaf):
    """A choice between groups, and then the fields of the one that is chosen."""

    def __init__(self, id: str, schema: Json, *, ticks: bool) -> None:
        variants, held = _unfolded(schema["oneOf"]), schema.get("default")
        fitting = next((n for n, each in enumerate(variants) if held and fits(held, each)), None)
        options = [(n, each["title"]) for n, each in enumerate(variants)]
        super().__init__(Menu(id, schema | {"default": fitting}, options))
        self.groups = [
            Group(f"{id}v{n}", _starting(each, held if n == fitting else None), ticks=ticks)
            for n, each in enumerate(variants)
        ]

    def inputs(self, above: str, *, required: bool) -> Iterator[Input]:
        yield from super().inputs(above, required=required)
        if chosen := self._chosen():
            yield from chosen.inputs(above, required=True)

    def edits(self, above: str) -> Iterator[Edit]:
        return chosen.edits(above) if (chosen := self._chosen()) else iter(())

    def value(self) -> Any:
        return chosen.value() if (chosen := self._chosen()) else None

    def _chosen(self) -> Group | None:
        if self.input.fault() or self.input.is_empty():
            return None
        return self.groups[int(self.input.value())]


class Repeated(Field):
    """An ordered list. If its items are single values, it starts with spare, empty inputs."""

    def __init__(self, id: str, schema: Json, *, ticks: bool) -> None:
        super().__init__(schema)
        self.id, self.ticks, self.is_required = id, ticks, False
        self.least, self.most = schema.get("minItems", 0), schema.get("maxItems", 50)
        self.items: list[Field] = []
        self._made = 0
        for held in schema.get("default") or ():
            self._add(held)
        item = schema["items"]
        self.is_plain = "properties" not in item.get("oneOf", [item])[0]
        ready = min(self.most, INPUTS_IN_A_MODAL) if self.is_plain else 0
        while len(self.items) < max(self.least, ready):
            self._add()

    def inputs(self, above: str, *, required: bool) -> Iterator[Input]:
        self.is_required = required
        for index, item in enumerate(self.items):
            is_needed = index < self.least and (required or self.is_touched())
            if self.is_plain and isinstance(item, Leaf):
                item.title = self._name(index)
                yield from item.inputs(above, required=is_needed)
            else:
                is_needed = is_needed or index >= self.least
                yield from item.inputs(self._above(above, index), required=is_needed)

    def edits(self, above: str) -> Iterator[Edit]:
        if len(self.items) < self.most:
            yield Edit(f"Add: {_within(above, self._noun)}", self._add)
        for index, item in enumerate(self.items):
            yield from item.edits(self._above(above, index))
            if len(self.items) > self.least and not self.is_plain:
                name = _within(above, self._name(index))
                yield Edit(f"Remove: {name}", partial(self.items.remove, item))

    def value(self) -> list[Any] | None:
        values = [value for item in self.items if (value := item.value()) is not None]
        if self.schema.get("uniqueItems") and any(values.count(each) > 1 for each in values):
            with _blaming(self.items):
                raise inputs.Unfit(f"{self.schema['title']}: the picks must all differ.")
        return values if values or self.is_required or self.schema.get("default") == [] else None

    def is_touched(self) -> bool:
        return any(item.is_touched() for item in self.items)

    @property
    def _noun(self) -> str:
        return str(self.schema["items"].get("title") or self.schema["title"])

    def _name(self, index: int) -> str:
        return f"{self._noun} {index + 1}" if len(self.items) > 1 else self._noun

    def _above(self, above: str, index: int) -> str:
        return _within(above, self._name(index)) if len(self.items) > 1 else above

    def _add(self, held: Any = None) -> None:
        self._made += 1
        schema = {"title": self._noun} | _starting(self.schema["items"], held)
        self.items.append(build(f"{self.id}i{self._made}", schema, ticks=self.ticks))


def build(id: str, schema: Json, *, ticks: bool) -> Field:
    """Returns a schema's field. With `ticks`, a list of distinct choices is one unordered menu."""
    if "const" in schema:
        return Field(schema)
    if "properties" in schema.get("oneOf", [{}])[0]:
        return Variants(id, schema, ticks=ticks)
    if "x-total" in schema and len(schema["properties"]) > INPUTS_IN_A_MODAL:
        return Leaf(inputs.Shares(id, schema))
    if "properties" in schema:
        return Group(id, schema, ticks=ticks)
    if "items" not in schema:
        return Leaf(_input(id, schema))
    options = _options(schema["items"])
    if ticks and schema.get("uniqueItems") and options:
        return Leaf(Menu(id, schema, options, most=schema.get("maxItems", len(options))))
    return Repeated(id, schema, ticks=ticks)


@contextmanager
def _blaming(fields: Iterable[Field]) -> Iterator[None]:
    try:
        yield
    except inputs.Unfit as unfit:
        unfit.where = next((field.input for field in fields if isinstance(field, Leaf)), None)
        raise


def _input(id: str, schema: Json) -> Input:
    options = _options(schema)
    most_menus = 1 if "x-grid" in schema or "x-board" in schema else _MOST_MENUS_FOR_A_CHOICE
    if len(options) > most_menus * OPTIONS_IN_A_MENU:
        return inputs.NamedChoice(id, schema)
    if options:
        return Menu(id, schema, options)
    if schema.get("type") == "boolean":
        return Menu(id, schema, _YES_OR_NO)
    if schema.get("type") == "integer":
        return inputs.NumberBox(id, schema)
    if schema.get("format") == "date-time":
        return inputs.MomentBox(id, schema)
    return inputs.Somebody(id, schema) if schema.get("format") == MEMBER else inputs.Box(id, schema)


def _options(schema: Json) -> list[tuple[Any, str]]:
    return [(each["const"], each["title"]) for each in schema.get("oneOf", ()) if "const" in each]


def _unfolded(variants: list[Json]) -> list[Json]:
    """Splits variants by their own choices, as far as one menu holds them all, to save taps."""
    names = dict.fromkeys(name for variant in variants for name in variant["required"])
    by_size = sorted(names, key=lambda name: len(_unfolded_by(name, variants)))
    for name in by_size:
        if len(unfolded := _unfolded_by(name, variants)) <= OPTIONS_IN_A_MENU:
            variants = unfolded
    return variants


def _unfolded_by(name: str, variants: list[Json]) -> list[Json]:
    unfolded: list[Json] = []
    for variant in variants:
        fields = variant["properties"]
        options = _options(fields[name]) if name in variant["required"] else []
        for value, title in options:
            fixed = fields | {name: {"const": value}}
            unfolded.append(
                variant | {"title": f"{variant['title']} · {title}", "properties": fixed}
            )
        if not options:
            unfolded.append(variant)
    return unfolded


def fits(held: Json, variant: Json) -> bool:
    fields = variant.get("properties", {}).items()
    return all(held.get(name) == field["const"] for name, field in fields if "const" in field)


def _chosen_in(field: Field) -> Any:
    return field.value() if isinstance(field, Leaf) and not field.input.fault() else None


def _with_condition(field: Json, group: Json) -> Json:
    """Adds a field's `x-when` to its description."""
    conditions = []
    for name, wanted in field.get("x-when", {}).items():
        earlier = group["properties"].get(name, {"title": name})
        titles = [title for value, title in _options(earlier) if value in wanted]
        conditions.append(f"{earlier['title']} is {' or '.join(titles)}")
    only = f"Only if {' and '.join(conditions)}. {field.get('description', '')}"
    return field | {"description": only.strip()} if conditions else field


def _starting(schema: Json, held: Any) -> Json:
    return schema if held is None else schema | {"default": held}


def _within(above: str, title: str) -> str:
    """Joins titles: "Order 2" and "Target" give "Order 2, Target", but "Order" adds nothing."""
    if re.search(rf"(^|, ){re.escape(title)} \d+$", above):
        return above
    return f"{above}, {title}" if above else title
