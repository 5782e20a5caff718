"""The inputs and outputs of the table reader."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import Field, StrictBool, StringConstraints

from atua_engine.events import EventData
from atua_engine.model import Input
from atua_engine.quoting import in_quotes
from atua_engine.text import Name, folded

MAX_TABLE, MAX_ROWS, MAX_COLUMNS, MAX_NUMBER = 60_000, 200, 250, 1_000_000
# A column that holds no value or asset has one of these roles.
NAME, MESSAGE, IGNORE = ROLES = ("name", "message", "ignore")
# In one of our own sheets, this marks an answer's header that could be taken for something else.
ANSWER = " (answer)"


def is_role(meaning: str) -> bool:
    return folded(meaning) in ROLES


class Pasted(Input):
    table: str = Field(max_length=MAX_TABLE, description="Text from a spreadsheet, or a list.")
    columns: dict[Annotated[str, StringConstraints(max_length=500)], Name] | None = Field(
        None,
        max_length=MAX_COLUMNS,
        description="Maps a header, or `1`, `2`, … where there is none, to `name`, `message`,"
        " `ignore`, or the name of a value or an asset.",
    )
    add: StrictBool = Field(False, description="Add the amounts, instead of setting them.")
    again: StrictBool | None = Field(
        None, description="With `add`: do so even if a table has just added the same amounts."
    )


@dataclass(frozen=True)
class Expected:
    """The people and values that a pasted table may refer to."""

    people: Mapping[Any, str]
    """Each person's name, by their id."""
    numbers: Sequence[str]
    """The names of the values or assets that are whole numbers."""
    cards: Sequence[str] = ()
    """The names of the values that are lists of cards."""
    usual: str | None = None
    """What a lone column of numbers means if it has no header."""
    passed_over: Collection[str] = ()
    """Headers to ignore in Atua's own spreadsheets, besides those that are always ignored."""
    stream_id: str = ""
    """The id of the match or season, which the stamps of its own sheets name."""
    held: Mapping[Any, Mapping[str, object]] = field(default_factory=dict)
    """What each person has now, of the values that a stamp covers."""
    takes_new_people: bool = False
    takes_new_columns: bool = False
    """Whether a header that is not known may be the name of something new."""

    @property
    def values(self) -> tuple[str, ...]:
        return (*self.numbers, *self.cards)


@dataclass(frozen=True)
class Row:
    """One person's row. Empty cells are left out."""

    person: Any
    """The person's id, or None if the name is new."""
    name: str
    numbers: dict[str, int] = field(default_factory=dict)
    cards: dict[str, tuple[str, ...]] = field(default_factory=dict)
    message: str | None = None
    unchanged: dict[str, int] = field(default_factory=dict)
    """In one of our own sheets, the numbers that the host left as they were. They set nothing."""


@dataclass(frozen=True)
class Table:
    columns: dict[str, str]
    rows: list[Row]


class TableRead(EventData):
    """The host has pasted a table into a match. Only the host sees this."""

    type = "table_read"
    columns: dict[str, str] = Field(description="What each column was taken for.")
    rows: int
    add: bool

    def text(self) -> str:
        def said(meaning: str) -> str:
            if meaning in ROLES:
                return "has the names" if meaning == NAME else "has messages"
            return f"{'adds to' if self.add else 'sets'} {in_quotes(meaning)}"

        used = {key: meaning for key, meaning in self.columns.items() if meaning != IGNORE}
        columns = [f"Column {in_quotes(key)} {said(meaning)}." for key, meaning in used.items()]
        if left_out := [in_quotes(key) for key in self.columns if key not in used]:
            columns.append(f"Left out: {', '.join(left_out)}.")
        rows = f"{self.rows} row{'' if self.rows == 1 else 's'}"
        return " ".join([f"The host has pasted a table of {rows}.", *columns])


def shown(cell: str) -> str:
    """Returns the start of a cell, for a refusal to quote."""
    return in_quotes(cell if len(cell) <= 60 else f"{cell[:60]}…")
