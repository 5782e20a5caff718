"""The exceptions that refuse a request. A refused request changes nothing."""

from collections.abc import Callable, Mapping
from enum import StrEnum, auto
from typing import ParamSpec, Self

P = ParamSpec("P")


class Code(StrEnum):
    """The reasons for a refusal that Atua itself knows. A game may add codes of its own."""

    MALFORMED_JSON = auto()
    UNAUTHORIZED = auto()
    FORBIDDEN = auto()
    NOT_FOUND = auto()
    METHOD_NOT_ALLOWED = auto()
    TOO_SLOW = auto()
    WRONG_STATUS = auto()
    WRONG_ROUND = auto()
    NOT_ENOUGH_PLAYERS = auto()
    MATCH_FULL = auto()
    NAME_TAKEN = auto()
    EXTERNAL_ID_TAKEN = auto()
    NOT_ALLOWED = auto()
    INVALID_TARGET = auto()
    NOT_ENOUGH = auto()
    NOT_ENOUGH_GARNETS = auto()
    GARNETS_IN_PLAY = auto()
    CHANGED_SINCE_PREVIEW = auto()
    ALREADY_APPLIED = auto()
    GAME_MISSING = auto()
    GAME_FILE_FAILED = auto()
    TOO_LARGE = auto()
    INVALID_REQUEST = auto()
    UNCLEAR_TABLE = auto()
    BAD_GAME_FILE = auto()
    IDEMPOTENCY_KEY_REUSED = auto()
    RATE_LIMITED = auto()
    HEAD_TOO_LARGE = auto()
    INTERNAL_ERROR = auto()
    BUSY = auto()


class Refusal(Exception):
    """A refusal has a stable `code` for programs, and a `detail` for the person who asked.

    >>> Refusal(Code.MATCH_FULL, "All seats are taken.").so("nobody was seated").detail
    'All seats are taken, so nobody was seated.'
    """

    def __init__(
        self, code: Code | str, reason: str, *, hint: str = "", retry_after: int | None = None
    ) -> None:
        """A `code` that is plain text is a game's own. `hint` says what would help."""
        # The detail may hold a secret, so only the code can reach a traceback.
        super().__init__(str(code))
        self.code = code
        self.reason, self.hint = reason, hint
        self.retry_after = retry_after

    @property
    def detail(self) -> str:
        return f"{self.reason} {self.hint}".rstrip()

    def so(self, consequence: str) -> Self:
        """Appends ", so <consequence>." to the reason, and returns this refusal."""
        self.reason = f"{self.reason.removesuffix('.')}, so {consequence}."
        return self


class Invalid(Refusal):
    """The request has the wrong shape. `faults` maps each JSON pointer to what is wrong there.

    The first of them is also there as `pointer` and `fault`.
    """

    def __init__(self, faults: dict[str, str]) -> None:
        self.faults = faults
        self.pointer, self.fault = next(iter(faults.items()))
        super().__init__(Code.INVALID_REQUEST, f"{self.pointer or 'The body'}: {self.fault}")

    def so(self, consequence: str) -> Self:
        return self


class UnclearTable(Refusal):
    """A pasted table is ambiguous. `columns` holds the reader's guesses, to be confirmed."""

    def __init__(self, reason: str, hint: str = "", columns: Mapping[str, str] = {}) -> None:
        super().__init__(Code.UNCLEAR_TABLE, reason, hint=hint)
        self.columns = dict(columns)
        self.meanings: tuple[str, ...] = ()
        """The names of the values that a column could be."""


def passes(check: Callable[P, object], *arguments: P.args, **options: P.kwargs) -> bool:
    """Returns whether a check lets these arguments through without a refusal."""
    try:
        check(*arguments, **options)
    except Refusal:
        return False
    return True
