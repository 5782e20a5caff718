"""Keeps a table from adding the same amounts twice, as when two hosts both paste it."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

from atua_engine.errors import Code, Refusal
from atua_engine.tables.terms import Row
from atua_engine.text import folded


def fingerprint(rows: Iterable[tuple[Any, Row]]) -> str | None:
    """Returns a hash of what each person's row adds, or None if the table adds nothing.

    The order of rows and columns makes no difference, and nor do messages.
    """
    amounts: list[str] = []
    for person, row in rows:
        cards = {value: sorted(map(folded, hand)) for value, hand in row.cards.items()}
        added = (*row.numbers.items(), *cards.items())
        amounts += (json.dumps([person, value, amount]) for value, amount in added if amount)
    return hashlib.sha256("".join(sorted(amounts)).encode()).hexdigest()[:16] if amounts else None


def already_applied(when: str) -> Refusal:
    """Returns the refusal of a repeated table. `when` is a phrase such as "in this round"."""
    return Refusal(
        Code.ALREADY_APPLIED,
        f"A table has already added these very amounts {when}.",
        hint="To add them a second time, paste it with `again`.",
    )
