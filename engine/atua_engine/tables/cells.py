"""Parses a single cell as a number, a name or a person."""

import re
from typing import Any

from atua_engine.assets import GARNETS
from atua_engine.look_alikes import look_alike
from atua_engine.spreadsheets import as_typed
from atua_engine.tables.terms import Expected
from atua_engine.text import MAX_NAME, folded

_NUMBER = re.compile(
    r"([-+\u2212\u2013]?) ?([1-9]\d{0,2}(?:[,.'\u2019 ]\d{3})+|\d{1,20})(?:[.,]00?)?"
)
# A spreadsheet's accounting format writes minus five as (5).
_IN_BRACKETS = re.compile(r"\A\( ?(\d[^()]*?) ?\)")
# 3.333 could be thousands or a third of ten, and 10² is not 102.
_READS_TWO_WAYS = re.compile(r"^\D*\d{1,3}\.\d{3}\D*$|[²³¹\u2070-\u2089]")
_LONGEST_NUMBER = 30 + MAX_NAME
_LIST_MARK = re.compile(r"^(\d{1,3}[.)]|[-*\u2022]) +")


def number_in(cell: str, unit: str = GARNETS) -> int | None:
    """Reads a whole number, with any country's separator of thousands, or returns None.

    The name of the `unit` may follow the number, as in "5 points".
    """
    if len(cell) > _LONGEST_NUMBER:
        return None
    singular = re.escape(folded(unit).removesuffix("s"))
    bare = re.sub(rf" {singular}s?(?=\)?$)", "", folded(cell.removeprefix("'")))
    parts = _NUMBER.fullmatch(_IN_BRACKETS.sub(r"-\1", bare))
    if parts is None or _READS_TWO_WAYS.search(cell):
        return None
    return int(re.sub(r"\D", "", parts[2])) * (1 if parts[1] in ("", "+") else -1)


def name_in(cell: str) -> str:
    """Returns a name without the mark of a typed list, or a spreadsheet's apostrophe."""
    return " ".join(as_typed(_LIST_MARK.sub("", cell)).split())


def person_in(cell: str, expected: Expected) -> Any:
    """Returns the id of whoever a cell names, or None."""
    if len(cell) > 4 * MAX_NAME:
        return None
    for name in (as_typed(cell), cell, name_in(cell)):
        for person, known in expected.people.items():
            if look_alike(name, known):
                return person
    return None
