"""What a season's members hold: garnets, and anything else that a host names."""

import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import AfterValidator, Field

from atua_engine.errors import Code, Refusal
from atua_engine.quoting import in_quotes
from atua_engine.text import MAX_NAME, Name

# The one asset that a game can take in and give back.
GARNETS = "garnets"


def _as_one_asset(typed: str) -> str:
    name = " ".join(typed.lower().split())
    if len(name) > MAX_NAME:  # A few letters are longer in lower case.
        raise ValueError(f"must have at most {MAX_NAME} characters")
    return GARNETS if name == "garnet" else name


Asset = Annotated[
    Name,
    AfterValidator(_as_one_asset),
    Field(description="Such as `garnets`. Case and spacing do not matter."),
]


def require_no_twin(name: str, known: Iterable[str]) -> None:  # L9
    """Refuses a new asset whose name differs from a known one only by a plural."""
    assets = list(known)
    if name not in assets and (twin := next((a for a in assets if _are_twins(a, name)), None)):
        reason = f"{in_quotes(name)} would be a second asset beside {in_quotes(twin)}."
        hint = f"Write {in_quotes(twin)}, or choose a name that differs by more than a plural."
        raise Refusal(Code.NOT_ALLOWED, reason, hint=hint)


def _are_twins(one: str, other: str) -> bool:
    ours, theirs = (re.split(r"[\s-]+", name) for name in (one, other))
    if ours == theirs or len(ours) != len(theirs):
        return False
    pairs = zip(ours, theirs, strict=True)
    return all(a == b or a in _plurals(b) or b in _plurals(a) for a, b in pairs)


def _plurals(word: str) -> set[str]:
    """Returns the possible English plurals of a word. "+1" and "b" have none."""
    endings = {"$": "s", "(?<=[sxzho])$": "es", "y$": "ies", "fe?$": "ves", "man$": "men"}
    plurals = {re.sub(ending, plural, word) for ending, plural in endings.items()}
    return plurals if len(word) > 1 and word.isalpha() else set()


def singular(name: str) -> str:
    """Returns the name for one of something, as far as its ending tells.

    >>> [singular(name) for name in ("points", "lives", "boxes", "armies", "bonus", "gold")]
    ['point', 'life', 'box', 'army', 'bonus', 'gold']
    """
    endings = {"(?<=li)ves$": "fe", "(?<=[rlmnt])ies$": "y", "(?<=x)es$|(?<=[cs]h)es$": ""}
    for ending, own in (*endings.items(), (r"(?<=\w[^\Wsui])s$", "")):
        if re.search(ending, name):
            return re.sub(ending, own, name)
    return name


def amount_of(asset: str, amount: int) -> str:
    """Returns text such as "3 garnets". Any other asset is quoted and never made plural."""
    if asset == GARNETS:
        return f"{amount:,} garnet{'' if abs(amount) == 1 else 's'}"
    return f"{amount:,} {in_quotes(asset)}"
