"""The kinds of field that a form can have. Each gives its JSON Schema, and finds a value's faults.

>>> bid = Number("Your bid", 0, 5)
>>> bid.schema()
{'type': 'integer', 'minimum': 0, 'maximum': 5, 'title': 'Your bid'}
>>> dict(Group("Answers", {"bid": bid}).faults({"bid": 9}))
{'/bid': 'must be a whole number from 0 to 5'}
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Literal, TypedDict, Unpack

from atua_engine.game.figures import Board
from atua_engine.model import Json

Scalar = str | int | bool
# A JSON pointer below the field, and what is wrong there.
Faults = Iterator[tuple[str, str]]

# The answers that each of some earlier fields must have, for a field to be asked.
Condition = Mapping[str, Sequence[Scalar]]

_JSON_TYPES = {bool: "boolean", int: "integer", str: "string"}


class Hints(TypedDict, total=False):
    """What any field can have besides its title."""

    description: str | None
    default: object


_MOST_LISTED = 25


class Field(ABC):
    def __init__(self, title: str, **hints: Unpack[Hints]) -> None:
        self.title, self.hints = title, hints

    def schema(self) -> Json:
        labels = {"title": self.title or None, **self.hints}
        return self._shape() | {name: value for name, value in labels.items() if value is not None}

    @abstractmethod
    def faults(self, value: object) -> Faults: ...

    @abstractmethod
    def _shape(self) -> Json: ...


class Fixed(Field):
    """A value that the caller has no say in. A front end sends it without showing it."""

    def __init__(self, value: Scalar, title: str = "") -> None:
        super().__init__(title)
        self.value = value

    def faults(self, value: object) -> Faults:
        if not _is_same(value, self.value):
            yield "", f"must be {self.value}"

    def _shape(self) -> Json:
        return {"type": _JSON_TYPES.get(type(self.value), "string"), "const": self.value}


class Tick(Field):
    def faults(self, value: object) -> Faults:
        if not isinstance(value, bool):
            yield "", "must be true or false"

    def _shape(self) -> Json:
        return {"type": "boolean"}


class Number(Field):
    """A whole number."""

    def __init__(self, title: str, least: int, most: int, **hints: Unpack[Hints]) -> None:
        super().__init__(title, **hints)
        self.least, self.most = least, most

    def faults(self, value: object) -> Faults:
        if type(value) is not int or not self.least <= value <= self.most:
            yield "", f"must be a whole number from {self.least:,} to {self.most:,}"

    def _shape(self) -> Json:
        return {"type": "integer", "minimum": self.least, "maximum": self.most}


class Text(Field):
    """A text field. `examples` give people ideas, and bots something to send.

    `holds` names the kind of text, so that a front end can offer a better control than a text box.
    """

    def __init__(
        self,
        title: str,
        longest: int,
        examples: Sequence[str],
        holds: Literal["date-time", "time-of-day", "time-zone", "table", "game-file"] | None = None,
        **hints: Unpack[Hints],
    ) -> None:
        super().__init__(title, **hints)
        self.longest, self.examples, self.holds = longest, examples, holds

    def faults(self, value: object) -> Faults:
        if not isinstance(value, str) or not 1 <= len(value) <= self.longest:
            yield "", f"must be a text of 1 to {self.longest:,} characters"

    def _shape(self) -> Json:
        shape = {"type": "string", "minLength": 1, "maxLength": self.longest}
        kind = {"format": self.holds} if self.holds else {}
        return shape | kind | {"examples": list(self.examples)}


class Choice(Field):
    """A choice of one of `options`, which are pairs of a value and its label."""

    def __init__(
        self, title: str, options: Iterable[tuple[Scalar, str]], **hints: Unpack[Hints]
    ) -> None:
        super().__init__(title, **hints)
        self.options = list(options)

    def faults(self, value: object) -> Faults:
        if not any(_is_same(value, option) for option, _ in self.options):
            first = ", ".join(str(option) for option, _ in self.options[:_MOST_LISTED])
            more = " and the form's others" if len(self.options) > _MOST_LISTED else ""
            yield "", f"must be one of {first}{more}"

    def _shape(self) -> Json:
        return {"oneOf": [Fixed(value, label).schema() for value, label in self.options]}


class Square(Choice):
    """A square of a grid, such as "C4".

    The form shows `board` if there is one. With `among`, only those squares can be picked.
    """

    def __init__(
        self,
        title: str,
        columns: int,
        rows: int,
        board: Board | None = None,
        among: Collection[str] | None = None,
        **hints: Unpack[Hints],
    ) -> None:
        self.board = board or Board(columns=columns, rows=rows)
        names = [name for name in self.board.squares if among is None or name in among]
        super().__init__(title, ((name, name) for name in names), **hints)
        self.is_whole = len(names) == columns * rows
        self.shows_board = board is not None or not self.is_whole

    def faults(self, value: object) -> Faults:
        if self.is_whole and any(super().faults(value)):
            yield "", f"must be a square from A1 to {self.options[-1][0]}"
        else:
            yield from super().faults(value)

    def _shape(self) -> Json:
        shape = super()._shape()
        if self.is_whole:
            shape["x-grid"] = {"columns": self.board.columns, "rows": self.board.rows}
        if self.shows_board:
            shape["x-board"] = self.board.model_dump(mode="json")
        return shape


class ListOf(Field):
    def __init__(
        self,
        title: str,
        item: Field,
        least: int,
        most: int,
        *,
        distinct: bool = False,
        **hints: Unpack[Hints],
    ) -> None:
        super().__init__(title, **hints)
        self.item, self.least, self.most, self.distinct = item, least, most, distinct

    def faults(self, value: object) -> Faults:
        if not isinstance(value, list | tuple) or not self.least <= len(value) <= self.most:
            yield "", f"must be a list of {self.least} to {self.most} items"
            return
        for index, item in enumerate(value):
            yield from _below(index, self.item.faults(item))
            if self.distinct and item in value[:index]:
                yield f"/{index}", "must differ from the items before it"

    def _shape(self) -> Json:
        bounds = {"minItems": self.least, "maxItems": self.most}
        unique = {"uniqueItems": True} if self.distinct else {}
        return {"type": "array", "items": self.item.schema(), **bounds, **unique}


class Group(Field):
    """An object of named fields. Each is a `Field`, or a JSON Schema as `fields_of` returns it.

    `when` has the condition of each field that is not always asked.
    """

    def __init__(
        self,
        title: str,
        fields: Mapping[str, Field | Json],
        optional: Collection[str] = (),
        when: Mapping[str, Condition] = {},
        **hints: Unpack[Hints],
    ) -> None:
        super().__init__(title, **hints)
        self.fields, self.optional, self.when = fields, optional, when

    def as_asked(self, given: Json) -> Json:
        """Returns the answers, leaving out each field whose `when` condition they do not meet."""
        kept = dict(given)
        for name, condition in self.when.items():
            if not is_met(condition, kept):
                kept.pop(name, None)
        return kept

    def faults(self, value: object) -> Faults:
        if not isinstance(value, dict):
            yield "", "must be an object"
            return
        for name in value:
            if name not in self.fields:
                yield from _below(name, [("", "is not a known field")])
        for name, field in self.fields.items():
            if name in value and isinstance(field, Field):
                yield from _below(name, field.faults(value[name]))
            is_needed = name not in self.optional and is_met(self.when.get(name, {}), value)
            if is_needed and name not in value:
                yield from _below(name, [("", "is required")])

    def _shape(self) -> Json:
        properties = {name: schema_of(field) for name, field in self.fields.items()}
        for name, condition in self.when.items():
            properties[name]["x-when"] = {key: list(each) for key, each in condition.items()}
            properties[name] |= {"x-optional": True} if name in self.optional else {}
        required = [name for name in self.fields if name not in (*self.optional, *self.when)]
        # JavaScript sorts the keys that are numbers, so `x-order` says how the host wrote them.
        order = {"x-order": list(self.fields)} if any(map(str.isdecimal, self.fields)) else {}
        return {"type": "object", "properties": properties, "required": required, **order}


class Allocation(Group):
    """Shares out up to `most` among `options`, which are (key, label) pairs. Zeros are optional."""

    def __init__(
        self,
        title: str,
        options: Iterable[tuple[str, str]],
        most: int,
        *,
        exact: bool = False,
        **hints: Unpack[Hints],
    ) -> None:
        amounts = {key: Number(label, 0, most) for key, label in options}
        super().__init__(title, amounts, optional=amounts, **hints)
        self.most, self.exact = most, exact

    def faults(self, value: object) -> Faults:
        if faults := list(super().faults(value)):
            yield from faults
        elif isinstance(value, dict):
            total = sum(value.values())
            if total > self.most or (self.exact and total < self.most):
                yield "", f"must add up to {'exactly' if self.exact else 'at most'} {self.most:,}"

    def _shape(self) -> Json:
        return super()._shape() | {"x-total": {"most": self.most, "exact": self.exact}}


class OneOf(Field):
    """A choice between groups, which their fixed fields tell apart."""

    def __init__(self, title: str, groups: Iterable[Group], **hints: Unpack[Hints]) -> None:
        super().__init__(title, **hints)
        self.groups = list(groups)

    def faults(self, value: object) -> Faults:
        yield from min((list(group.faults(value)) for group in self.groups), key=len)

    def _shape(self) -> Json:
        return {"oneOf": [group.schema() for group in self.groups]}


def is_met(condition: Condition, answers: Json) -> bool:
    return all(answers.get(name) in wanted for name, wanted in condition.items())


def schema_of(field: Field | Json) -> Json:
    return field.schema() if isinstance(field, Field) else field


def _is_same(value: object, other: Scalar) -> bool:
    """Compares as JSON does, in which true does not equal 1."""
    return value == other and isinstance(value, bool) == isinstance(other, bool)


def _below(step: str | int, faults: Iterable[tuple[str, str]]) -> Faults:
    escaped = str(step).replace("~", "~0").replace("/", "~1")
    return ((f"/{escaped}{pointer}", detail) for pointer, detail in faults)
