"""CSV that a spreadsheet opens correctly, with users' text as text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from atua_engine.model import Json

# A spreadsheet that splits at semicolons starts a cell after each, and after each line break.
_BEFORE_A_FORMULA = r"(?=(?:[^\S\n]|\")*[=+\-@\uff1d\uff0b\uff0d\uff20])"
PLAYER_ID = re.compile(r"p\d+")
# When a sheet is pasted back, a quotation mark at the start of a cell would swallow the cells after
# it, and a line that starts with a player's id would look like that player's row (S14).
_BEFORE_A_QUOTE = r'(?=[^\S\n]*")'
_BEFORE_AN_ID = rf"(?=[^\S\n]*{PLAYER_ID.pattern}[^\S\n]*[\t;,|])"
_DANGERS = (
    (r"^|(?<=[;\n])", _BEFORE_A_FORMULA),
    (r"^|(?<=[\t\n])", _BEFORE_A_QUOTE),
    (r"(?<=\n)", _BEFORE_AN_ID),
)
_DANGER = re.compile("|".join(f"(?:{where}){what}" for where, what in _DANGERS))
_GUARD = re.compile("|".join(f"(?:{where})'{what}" for where, what in _DANGERS))
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}+"
# Read as a number, date or truth value, "007" would lose its zeros and a long id its last digits.
_NOT_TEXT = re.compile(
    rf"(?=.*\d)(?:[\d\s.,/:%$€£()+-]|(?<=[\d.])e|{_MONTH}|[ap]m)+|true|false", re.IGNORECASE
)


def as_csv(rows: Iterable[Json], columns: Sequence[str] = ()) -> str:
    """Returns the rows as CSV. `columns` defaults to every key that any row has."""
    if not columns:
        rows = list(rows)
        columns = list(dict.fromkeys(column for row in rows for column in row))
    out = io.StringIO()
    out.write("\ufeff")  # Without this mark, Excel reads the file in the machine's old code page.
    writer = csv.DictWriter(out, fieldnames=columns)
    writer.writerow({column: as_text(column) for column in columns})
    for row in rows:
        writer.writerow({k: as_cell(value) for k, value in row.items()})
    return out.getvalue()


def as_text(text: str) -> str:
    guarded = _DANGER.sub("'", text)
    return f"'{guarded}" if _NOT_TEXT.fullmatch(guarded) else guarded


def as_typed(cell: str) -> str:
    """Takes off the apostrophes that `as_text` put in, and no others."""
    unguarded = _GUARD.sub("", cell)
    for bare in (unguarded.removeprefix("'"), unguarded):
        if as_text(bare) == cell:
            return bare
    return cell


def as_cell(value: object) -> object:
    if isinstance(value, dict | list | tuple):
        value = _in_one_cell(value)
    return as_text(value) if isinstance(value, str) else value


def _in_one_cell(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_in_one_cell(inner)}" for key, inner in value.items())
    if isinstance(value, list | tuple):
        items = map(_in_one_cell, value)
        return ", ".join(f"({item})" if "," in item else item for item in items) or "-"
    return str(value)
