"""Stamps, which keep an old spreadsheet from undoing what has happened since (S13).

A stamp is the last cell of a row in one of Atua's own sheets. It names the match or season and the
person, and has a short hash of each of the row's values as they were downloaded. From those hashes
the reader can tell which cells the host has changed, and which values have changed in Atua.
"""

import hashlib
import re
from collections.abc import Mapping
from typing import Any

from atua_engine.errors import UnclearTable
from atua_engine.model import Json
from atua_engine.spreadsheets import as_cell, as_typed
from atua_engine.tables.cells import number_in
from atua_engine.tables.terms import Expected, shown
from atua_engine.text import folded

STAMP = "stamp"
# This header is used where a host has a value called stamp.
_OTHER_HEADER = "stamp (Atua)"
_ANY_STAMP = re.compile(r"s[0-9a-f]{8}-[pu]\d+(-[0-9a-f]{8})*")


class StaleSheet(UnclearTable):
    """A value has changed both in the sheet and in Atua. No choice of columns would help."""


def stamped(row: Json, stream_id: str, person: str, values: Mapping[str, object]) -> Json:
    """Returns the row with its stamp as the last cell."""
    header = _OTHER_HEADER if STAMP in map(folded, row) else STAMP
    hashes = (_hash_of_value(name, amount) for name, amount in values.items())
    return row | {header: "-".join([_tag(stream_id), person, *hashes])}


def is_column_of_stamps(key: str, cells: list[str]) -> bool:
    is_named_so = key.isdecimal() or folded(key) in (STAMP, folded(_OTHER_HEADER))
    return is_named_so and any(map(_ANY_STAMP.fullmatch, cells))


def changed_cells(
    cells: dict[str, str], stamp: str, person: Any, expected: Expected
) -> dict[str, str]:
    """Returns a row's cells, without the values that the host has not edited.

    Raises `StaleSheet` if an edited value has also changed in Atua since the download.
    """
    name, now = shown(expected.people[person]), expected.held.get(person, {})
    if not _ANY_STAMP.fullmatch(stamp):
        raise UnclearTable(
            f"The stamp in the row of {name} is damaged.", "Download the sheet again."
        )
    tag, owner, *hashes = stamp.split("-")
    if tag != _tag(expected.stream_id):
        return cells  # A sheet from another match is a table like any other.
    if owner != person or len(hashes) != len(now):
        hint = "Download the sheet again, and keep each row together."
        raise UnclearTable(f"The stamp in the row of {name} belongs to another row.", hint)
    changed = dict(cells)
    for (value, amount), downloaded in zip(now.items(), hashes, strict=True):
        if value not in cells:
            continue
        number = number_in(cells[value], unit=value) if isinstance(amount, int) else None
        pasted = _hash_of_cell(value, cells[value] if number is None else str(number))
        if pasted == downloaded:
            del changed[value]
        elif _hash_of_value(value, amount) not in (downloaded, pasted):
            raise StaleSheet(
                f"You have changed {shown(value)} for {name}, and since the download that has also"
                f" changed in Atua, to {shown(as_typed(str(as_cell(amount))))}.",
                "Download the sheet again, or empty that cell.",
            )
    return changed


def _tag(stream_id: str) -> str:
    return f"s{_short_hash(stream_id)}"


def _hash_of_value(name: str, amount: object) -> str:
    return _hash_of_cell(name, str(as_cell(amount)))


def _hash_of_cell(name: str, cell: str) -> str:
    # Some spreadsheets keep an apostrophe at the start of a cell, and others drop it.
    return _short_hash(f"{name}\n" + as_typed(cell).lstrip("'"))


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]
