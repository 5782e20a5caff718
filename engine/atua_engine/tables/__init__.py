"""The one reader of tables, which are pasted from a spreadsheet or typed as a list.

It gives the right result, or refuses with `UnclearTable`. It never drops or guesses in silence.
`layout` finds the cells and the header, `columns` what each column means, and `rows` the rest.
"""

from atua_engine.errors import UnclearTable
from atua_engine.tables import columns, layout, rows
from atua_engine.tables.repeats import already_applied, fingerprint
from atua_engine.tables.stamps import STAMP, StaleSheet, stamped
from atua_engine.tables.terms import (
    ANSWER,
    MAX_TABLE,
    ROLES,
    Expected,
    Pasted,
    Row,
    Table,
    TableRead,
    is_role,
)

__all__ = [
    "ANSWER",
    "MAX_TABLE",
    "ROLES",
    "STAMP",
    "Expected",
    "Pasted",
    "Row",
    "Table",
    "TableRead",
    "already_applied",
    "fingerprint",
    "is_role",
    "read",
    "stamped",
]


def read(pasted: Pasted, expected: Expected) -> Table:
    sheet = layout.of(pasted, expected)
    meanings = columns.meanings(sheet, pasted, expected)
    try:
        return Table(meanings, rows.read(sheet, meanings, expected, add=pasted.add))
    except UnclearTable as unclear:
        unclear.columns = {} if isinstance(unclear, StaleSheet) else meanings
        raise
