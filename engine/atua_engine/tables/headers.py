"""Recognises the headers that people write, such as "Player name" or "Current garnets"."""

import re

from atua_engine.assets import GARNETS
from atua_engine.tables.terms import ANSWER, IGNORE, MESSAGE, NAME, Expected
from atua_engine.text import folded

_NAMES = re.compile(
    r"((your|full|player|member|user|display|first|nick) ?)?names?"
    r"|players?|members?|contestants?|who"
)
_MESSAGES = re.compile(r"(private )?messages?")
# Sign-up forms export these columns. They mark a row as the header, but hold nothing that we use.
_OF_A_FORM = re.compile(r"time ?stamp|e ?mail( address)?|no|nr|rank|date")
# These words beside a value's name do not change what the column holds.
_FILLERS = {
    "current",
    "starting",
    "opening",
    "closing",
    "count",
    "total",
    "balance",
    "number",
    "of",
}
# Every spreadsheet that Atua writes has the column `OWN_ID`, and may have the others in `_OWN`.
OWN_ID = "player id"
_OWN = {OWN_ID, "external id", "winner", "entered by", "silent"}


def words_of(header: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", folded(header))) or folded(header)


def meaning_of(header: str, expected: Expected, *, in_own_sheet: bool = False) -> str | None:
    """Returns what a header certainly means, or else None."""
    words = words_of(header)
    for same in (folded, words_of):
        for value in expected.values:
            if same(value) == same(header):
                return value
    if in_own_sheet and (words in _OWN or _has_answers(header, expected)):
        return IGNORE
    if _NAMES.fullmatch(words):
        return NAME
    if _MESSAGES.fullmatch(words):
        return MESSAGE
    fitting = [value for value in expected.values if _stems(header) == _stems(value) != set()]
    if not _stems(header) and "balance" in words.split() and GARNETS in expected.values:
        return GARNETS
    return fitting[0] if len(fitting) == 1 else None


def _has_answers(header: str, expected: Expected) -> bool:
    """Returns whether a header is in `passed_over`, or is an answer's, such as "rank 2"."""
    return ANSWER in header or any(
        re.fullmatch(rf"{re.escape(name)}( \d+|: .*)?", header) for name in expected.passed_over
    )


def resembled_value(header: str, expected: Expected) -> str | None:
    """Returns a value whose name is part of the header, as in "Garnets won"."""
    return next(
        (value for value in expected.values if set() < _stems(value) <= _stems(header)), None
    )


def is_known(header: str, expected: Expected) -> bool:
    if words_of(header) == OWN_ID or _OF_A_FORM.fullmatch(words_of(header)):
        return True
    return bool(meaning_of(header, expected) or resembled_value(header, expected))


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in words_of(text).split() if word not in _FILLERS}
