"""Parses the rows of a table, once the meaning of each column is known."""

import re
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from atua_engine.errors import UnclearTable
from atua_engine.look_alikes import look_alike
from atua_engine.spreadsheets import as_typed
from atua_engine.tables.cells import name_in, number_in, person_in
from atua_engine.tables.layout import Sheet
from atua_engine.tables.stamps import changed_cells
from atua_engine.tables.terms import MAX_NUMBER, MESSAGE, NAME, Expected, Row, shown
from atua_engine.text import Message, Name, folded

# A new name that matches one of these patterns is refused, for the reason beside the pattern.
_NO_NAMES = {
    r"^(grand |sub)?totals?\b|^average$": "looks like a total, and not like a name",
    r"( [-\u2013\u2014]|[:=]| \() ?[-+]?\d|\d garnets?$": "looks like a name with a number",
    r":$|^sep=": "looks like a title",
    r"^(and|&) ": "looks like the end of a sentence",
    r"@": "looks like a mention or an e-mail address",
    r"[\t|]": "looks like several cells",
}


def read(sheet: Sheet, meanings: dict[str, str], expected: Expected, *, add: bool) -> list[Row]:
    rows: list[Row] = []
    for number, cells in sheet.lines:
        filled = {meanings[key]: cell for key, cell in zip(sheet.keys, cells, strict=True) if cell}
        stamp = cells[sheet.stamps] if sheet.stamps and not add else ""
        try:
            rows.append(_row(filled, stamp, expected, add=add))
            _require_new(rows[-1], rows[:-1])
            if rows[-1].person is None and not sheet.is_own:
                _require_a_name(rows[-1], rows[:-1], filled[NAME])
        except UnclearTable as unclear:
            raise type(unclear)(f"Line {number}: {unclear.reason}", unclear.hint) from None
    _require_numbers_apart(rows)
    return rows


def _row(given: dict[str, str], stamp: str, expected: Expected, *, add: bool) -> Row:
    if NAME not in given:
        raise UnclearTable("The name is missing.")
    person = person_in(given[NAME], expected)
    if person is None and not expected.takes_new_people:
        raise UnclearTable(f"Nobody here is called {shown(given[NAME])}.")
    cells = changed_cells(given, stamp, person, expected) if stamp and person else given
    unchanged = (value for value in expected.numbers if value in given and value not in cells)
    return Row(
        person,
        expected.people[person] if person else _checked(Name, name_in(cells[NAME])),
        numbers={v: _number(cells[v], v, add=add) for v in expected.numbers if v in cells},
        cards={v: _cards(as_typed(cells[v])) for v in expected.cards if v in cells},
        message=_checked(Message, as_typed(cells[MESSAGE])) if MESSAGE in cells else None,
        unchanged={value: _number(given[value], value, add=False) for value in unchanged},
    )


def _number(cell: str, value: str, *, add: bool) -> int:
    number = number_in(cell, unit=value)
    if number is None and number_in(cell) is not None:
        raise UnclearTable(f"{shown(cell)} stands in the column of {shown(value)}.")
    if number is None or abs(number) > MAX_NUMBER:
        raise UnclearTable(f"{shown(cell)} is no whole number of at most {MAX_NUMBER:,}.")
    if cell.removeprefix("'").startswith("+") and not add:
        hint = "To add the amounts, paste the table with `add`."
        raise UnclearTable(f"{shown(cell)} looks like an amount to add.", hint)
    return number


def _cards(cell: str) -> tuple[str, ...]:
    if cell in ("-", "\u2013", "\u2014"):
        return ()
    cards = tuple(_checked(Name, card) for card in cell.split(",") if card.strip())
    if not cards or "-" in cards:
        raise UnclearTable(f"{shown(cell)} is neither a list of cards, nor - for none.")
    return cards


def _checked(kind: Any, cell: str) -> str:
    try:
        return _adapter(kind).validate_python(cell)
    except ValidationError as invalid:
        raise UnclearTable(f"{shown(cell)} {invalid.errors()[0]['ctx']['error']}.") from None


@cache
def _adapter(kind: Any) -> TypeAdapter[str]:
    return TypeAdapter(kind)


def _require_new(row: Row, above: list[Row]) -> None:
    if any(look_alike(row.name, other.name) for other in above):
        raise UnclearTable(f"{shown(row.name)} has a row already.")


def _require_a_name(row: Row, above: list[Row], cell: str) -> None:
    hint = "Mend or delete the line. If it is a name, add that member by themselves."
    for pattern, fault in _NO_NAMES.items():
        if re.search(pattern, cell, re.IGNORECASE):
            raise UnclearTable(f"{shown(cell)} {fault}.", hint)
    sums = {value: sum(other.numbers.get(value, 0) for other in above) for value in row.numbers}
    if folded(row.name).rstrip(":") == "sum" and len(above) > 1 and row.numbers == sums != {}:
        raise UnclearTable(f"{shown(cell)} has the sum of the rows above it.", hint)


def _require_numbers_apart(rows: list[Row]) -> None:
    """Refuses new names that end in amounts, such as "Ida 6" and "Jan 2".

    Names that differ only in their numbers, such as "Player 1" and "Player 2", are accepted.
    """
    parts = [row.name.rpartition(" ") for row in rows if row.person is None and not row.numbers]
    stems = {stem for stem, _, last in parts if stem and number_in(last) is not None}
    if len(stems) > 1 and 2 * len(stems) > len(rows):
        hint = "Put a comma or a tab between each name and its number."
        raise UnclearTable("These names end in numbers, which may be their garnets.", hint)
