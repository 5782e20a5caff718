"""Splits pasted text into cells, and finds the header if there is one."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from atua_engine.errors import UnclearTable
from atua_engine.spreadsheets import PLAYER_ID
from atua_engine.tables import headers, stamps
from atua_engine.tables.cells import number_in, person_in
from atua_engine.tables.terms import MAX_COLUMNS, MAX_ROWS, NAME, Expected, Pasted, shown
from atua_engine.text import folded, trimmed

_SEPARATORS = ("\t", ";", ",", "|")
_MOST_TITLE_LINES = 5
_TITLE_WORDS = re.compile(
    r"\d|\w \w|:$|roster|season|cast|list|table|scores|results|standings|ledger", re.IGNORECASE
)
_AROUND_A_TABLE = re.compile(r"\A\s*```\w*$(.*)```\s*\Z", re.MULTILINE | re.DOTALL)
_CELL_BETWEEN_TABS = re.compile(r'(?P<quoted> *"(?:[^"]|"")*+"(?![^\t\r\n]))|[^\t\r\n]+')


class Line(NamedTuple):
    number: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True)
class Sheet:
    keys: list[str]
    """Each column's header, or its number from 1 if it has none."""
    has_header: bool
    lines: list[Line]
    """The lines below the header. Each has a cell for each key."""

    @property
    def is_own(self) -> bool:
        """Whether this table was downloaded from Atua."""
        return headers.OWN_ID in map(headers.words_of, self.keys)

    @cached_property
    def stamps(self) -> int | None:
        """The index of the column that has the stamps, if there is one. It is never the first."""
        from_the_right = reversed(range(1, len(self.keys)))
        return next(
            (n for n in from_the_right if stamps.is_column_of_stamps(self.keys[n], self.column(n))),
            None,
        )

    def column(self, index: int) -> list[str]:
        """Returns the cells of a column that are not empty."""
        return [line.cells[index] for line in self.lines if line.cells[index]]


class _Reading(NamedTuple):
    """The text as one separator splits it."""

    separator: str
    lines: list[Line]
    header: Line | None
    broken_at: int | None
    """The number of the first line that is not valid CSV, such as one with an unclosed quote."""

    @property
    def likelihood(self) -> tuple[int, int]:
        # The first header decides, since a player's text further down can look like anything.
        if self.header and len(self.header.cells) > 1:
            return 1, -self.header.number
        return 0, sum(len(line.cells) > 1 for line in self.lines)


def of(pasted: Pasted, expected: Expected) -> Sheet:
    text = without_wrapping(pasted.table)
    readings = (_split(text, separator, pasted, expected) for separator in _SEPARATORS)
    separator, lines, header, broken_at = max(readings, key=lambda reading: reading.likelihood)
    if broken_at:
        raise UnclearTable(f"Line {broken_at} has a quotation mark that does not end its cell.")
    if separator == "|":
        lines = [line for line in lines if not is_markdown_rule(line.cells)]
    if header is None and _given_headers(pasted):
        raise UnclearTable("No line has all the headers that `columns` names.")
    if header:
        _require_titles([line for line in lines if line.number < header.number], header, expected)
        lines = [line for line in lines if line.number > header.number]
    elif _is_list_on_one_line(lines, expected) and separator != "\t" and not pasted.columns:
        lines = [Line(lines[0].number, [name]) for name in lines[0].filled]
    if not lines:
        raise UnclearTable("The table has no rows.")
    sheet = _sheet(header, lines)
    _require_no_swallowed_row(sheet, separator, expected)
    if header and separator == "\t":
        _require_no_swallowed_cell(header, lines)
    if not header and expected.takes_new_people:
        _require_no_title(lines, expected)
    has_comma_in_a_number = re.search(r", +[-+]?\d{1,3},\d{3}\b", text)
    if separator == "," and not sheet.is_own and has_comma_in_a_number:
        hint = "Write it without the comma."
        raise UnclearTable("A number has a comma in it, and commas also part the cells.", hint)
    return sheet


def without_wrapping(pasted: str) -> str:
    """Takes off a byte order mark, and a chat's code fence."""
    return _AROUND_A_TABLE.sub(r"\1", pasted.lstrip("\ufeff"))


def is_markdown_rule(cells: list[str]) -> bool:
    """Returns whether these are the dashes that Markdown has under a header."""
    return all(re.fullmatch(r":?-+:?|", cell) for cell in cells) and "--" in "|".join(cells)


def as_csv(text: str, separator: str) -> str:
    """Returns the text, changed so that the module `csv` can read it."""
    return _CELL_BETWEEN_TABS.sub(_quoted_properly, text) if separator == "\t" else text


def _split(text: str, separator: str, pasted: Pasted, expected: Expected) -> _Reading:
    source = io.StringIO(as_csv(text, separator), newline=None)
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
    lines, start, broken_at = [], 1, None
    try:
        for cells in reader:
            if (line := Line(start, list(map(trimmed, cells)))).filled:
                lines.append(line)
            start = reader.line_num + 1
    except csv.Error:
        broken_at = start
    if len(lines) > MAX_ROWS or any(len(line.cells) > MAX_COLUMNS for line in lines):
        # Under the wrong separator a long text can look that large, so only its start is kept.
        lines = [Line(n, cells[: MAX_COLUMNS + 1]) for n, cells in lines[: MAX_ROWS + 9]]
    candidates = lines[: _MOST_TITLE_LINES + 1]
    header = next((line for line in candidates if _is_header(line, pasted, expected)), None)
    return _Reading(separator, lines, header, broken_at)


def _quoted_properly(cell: re.Match[str]) -> str:
    """Escapes a cell that starts with a stray quotation mark, which spreadsheets copy as it is."""
    if cell["quoted"] or not cell[0].lstrip(" ").startswith('"'):
        return cell[0]
    return '"{}"'.format(cell[0].replace('"', '""'))


def _given_headers(pasted: Pasted) -> set[str]:
    return {folded(key) for key in pasted.columns or () if not key.isdecimal()}


def _is_header(line: Line, pasted: Pasted, expected: Expected) -> bool:
    filled = line.filled
    if given := _given_headers(pasted):
        return given <= set(map(folded, filled))
    known = [cell for cell in filled if headers.is_known(cell, expected)]
    if pasted.columns:  # Numbered columns imply no header, unless every cell is a known header.
        return len(known) == len(filled) > 1
    if len(known) < 2 and any(number_in(cell) is not None for cell in filled):
        return False  # This is a row such as "Who, 5", whose name only looks like a header.
    begins_with_names = headers.meaning_of(filled[0], expected) == NAME
    if len(filled) == 1:
        return begins_with_names or (bool(known) and not line.cells[0])
    values = (headers.meaning_of(cell, expected) for cell in filled[1:])
    return begins_with_names or len(known) > 1 or any(value in expected.values for value in values)


def _require_titles(above: list[Line], header: Line, expected: Expected) -> None:
    """Refuses if the header, or what stands above it, could just as well be somebody's row."""
    is_lone_word = len(header.filled) == 1
    word = header.filled[0]
    if is_lone_word and (folded(word) == "who" or person_in(word, expected)):
        raise _header_or_name(header)
    for line in above:
        has_number = any(number_in(cell) is not None for cell in line.filled[1:])
        could_be_new = expected.takes_new_people and not _TITLE_WORDS.search(line.filled[0])
        if (
            has_number
            or (could_be_new and not is_lone_word)
            or any(person_in(cell, expected) for cell in line.filled)
        ):
            hint = "Move it below the header, or delete it."
            raise UnclearTable(f"Line {line.number} looks like a row, above the header.", hint)
        if is_lone_word and ("name" not in folded(word) or not _TITLE_WORDS.search(line.filled[0])):
            raise _header_or_name(header)


def _require_no_title(lines: list[Line], expected: Expected) -> None:
    """Refuses a first line that could be a title or a new name, above rows that have numbers."""
    first, *rows = lines
    is_bare = len(first.cells) == 1 and not person_in(first.cells[0], expected)
    have_numbers = rows and all(number_in(row.filled[-1]) is not None for row in rows)
    word = first.filled[0]
    if is_bare and have_numbers and (_TITLE_WORDS.search(word) or folded(word) in expected.values):
        hint = "If it is a title, delete it. If it is a name, give it a number."
        raise UnclearTable(
            f"{shown(word)} in line {first.number} could be a title or a name.", hint
        )


def _require_no_swallowed_row(sheet: Sheet, separator: str, expected: Expected) -> None:  # S14
    """Refuses a quoted cell that runs over what could be somebody's row."""
    words = [headers.words_of(key) for key in sheet.keys]
    meanings = [headers.meaning_of(key, expected) for key in sheet.keys]

    def could_be_a_row(cells: list[str]) -> bool:
        # In our own sheets a row begins with an id, and no line of a player's text can.
        if words[0] == headers.OWN_ID:
            return bool(PLAYER_ID.fullmatch(cells[0].strip()))
        names = {0, *(n for n, meaning in enumerate(meanings) if meaning == NAME)}
        searched = cells if NAME not in meanings else [cells[n] for n in names if n < len(cells)]
        return any(person_in(cell.strip(), expected) for cell in searched)

    for line in sheet.lines:
        inner_lines = {inner for cell in line.cells for inner in cell.split("\n")[1:]}
        if any(
            could_be_a_row(inner.split(separator)) for inner in inner_lines if separator in inner
        ):
            hint = "Close the quotation mark, or do not begin a line of the text with a name."
            raise UnclearTable(f"A quoted cell in line {line.number} runs into another row.", hint)


def _require_no_swallowed_cell(header: Line, lines: list[Line]) -> None:  # S14
    """Refuses a short line with a tab in a quoted cell, since its later cells may have shifted."""
    for line in lines:
        if len(line.cells) < len(header.cells) and any("\t" in cell for cell in line.cells):
            hint = "Close the quotation mark, or delete it."
            raise UnclearTable(f"A quoted cell in line {line.number} runs into another cell.", hint)


def _header_or_name(header: Line) -> UnclearTable:
    return UnclearTable(
        f"{shown(header.filled[0])} in line {header.number} could be a header or a name.",
        "If it is a header, delete it and all above it. If it is a name, confirm the column.",
        {"1": NAME},
    )


def _is_list_on_one_line(lines: list[Line], expected: Expected) -> bool:
    """Returns whether the table is one line of three or more names. Two could be one full name."""
    names = lines[0].filled if len(lines) == 1 else []
    has_numbers = any(number_in(name) is not None for name in names)
    return expected.takes_new_people and len(names) > 2 and not has_numbers


def _sheet(header: Line | None, lines: list[Line]) -> Sheet:
    titles = header.cells if header else []
    width = max(len(titles), *(len(line.cells) for line in lines))
    if len(lines) > MAX_ROWS or width > MAX_COLUMNS:
        raise UnclearTable(f"A table can have {MAX_ROWS} rows and {MAX_COLUMNS} columns.")

    def padded(cells: list[str]) -> list[str]:
        return cells + [""] * (width - len(cells))

    titles, lines = padded(titles), [Line(number, padded(cells)) for number, cells in lines]
    used = [n for n in range(width) if titles[n] or any(line.cells[n] for line in lines)]
    keys = [titles[n][:500] or str(n + 1) for n in used]
    [(commonest, count)] = Counter(map(folded, keys)).most_common(1)
    if count > 1:
        raise UnclearTable(f"Two columns have the header {shown(commonest)}.")
    kept = [Line(number, [cells[n] for n in used]) for number, cells in lines]
    return Sheet(keys, header is not None, kept)
