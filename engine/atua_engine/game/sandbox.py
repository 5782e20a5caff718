"""What the engine is given, so that it can read and run game files and still be pure.

A game file is a script that a host uploads. It is a stranger's code, so it runs in a sandbox.
"""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from atua_engine.errors import Code, Refusal
from atua_engine.model import Json

MOST_BYTES, MOST_NESTED_CALLS, MOST_PRINTED = 64 * 2**20, 200, 32_000


class Program(NamedTuple):
    prelude: str
    """Atua's own code, which runs first."""
    code: str
    """Its last expression is the output."""
    inputs: Json
    seed: int
    seconds: float


class Stop(NamedTuple):
    """Why a program did not reach its end."""

    cause: Literal["error", "time", "lost worker"]
    error: str = ""
    """The name of the exception's class."""
    message: str = ""
    line: int | None = None
    """The innermost line of `Program.code` that was running, if that is known."""


class Ran(NamedTuple):
    output: object = None
    printed: str = ""
    reported_lines: Sequence[int] = ()
    """The numbers that the program wrote to its standard error, to say where it was."""
    stop: Stop | None = None


def _lacking(*_: Any) -> Any:
    raise Refusal(Code.NOT_ALLOWED, "Game files cannot be run here.")


@dataclass(frozen=True, eq=False)
class Files:
    """Runs programs, and finds the text of a match's game files by their hashes."""

    run: Callable[[Program], Ran] = _lacking
    load: Callable[[str, str], str] = _lacking
    """Given a match's id and a hash, it returns a file that has been stored."""
    clock: Callable[[], float] = float
    """Seconds, by which a trial knows when to stop."""
    unsaved: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The files that the present command has brought, which are stored with it."""
    patience: int = 1
    """A program gets this many times its usual seconds."""
    reports_every_line: bool = False

    def text(self, match_id: str, file_hash: str) -> str:
        return self.unsaved.get(file_hash) or self.load(match_id, file_hash)

    def with_text(self, text: str) -> "Files":
        return replace(self, unsaved={**self.unsaved, hash_of(text): text})


NO_FILES = Files()


def hash_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class FileFailure(Exception):
    """A game file has failed. The message may hold a secret, so no traceback has it."""

    def __init__(self, message: str, line: int | None = None, *, is_passing: bool = False) -> None:
        """Set `is_passing` for a failure that may not come again, such as a time-out."""
        super().__init__()
        self.message, self.line, self.is_passing = message, line, is_passing
        self.printed = ""

    @property
    def in_words(self) -> str:
        return f"Line {self.line}: {self.message}" if self.line else self.message


class BadGameFile(Refusal):
    """A game file is refused, or has failed."""

    def __init__(
        self, failure: FileFailure, hint: str = "", code: Code = Code.BAD_GAME_FILE
    ) -> None:
        super().__init__(code, failure.in_words, hint=hint)
        self.failure = failure

    def so(self, consequence: str) -> "BadGameFile":
        return self
