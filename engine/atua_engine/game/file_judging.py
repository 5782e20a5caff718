"""What a game needs if hosts can have it judged by a game file (F1 to F11)."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import Field, StrictBool, StrictInt
from pydantic.fields import FieldInfo

from atua_engine.events import EventData
from atua_engine.game.fields import Text
from atua_engine.game.moves import Move, Position, StateT, Stuck
from atua_engine.game.sandbox import Files
from atua_engine.game.shapes import RoundAction
from atua_engine.model import (
    CloseCause,
    Input,
    Json,
    Model,
    PlayerId,
    omitted_when_empty,
    omitted_when_none,
)

MAX_FILE, MAX_OPTION = 40_000, 1_000_000
FileText = Annotated[str, Field(json_schema_extra={"format": "game-file", "maxLength": MAX_FILE})]
Options = dict[str, StrictBool | StrictInt | str]
_EXAMPLE = """"My Game"
def start(game): game.ask("Win?", win=YesNo())
def close(game): game.end([p for p in game.players if p.answer.win])
"""
# Atua fills such a setting in, and refuses it from a host.
FROM_THE_FILE: Json = {"json_schema_extra": {"readOnly": True}}


def is_from_the_file(setting: FieldInfo) -> bool:
    return bool(setting.json_schema_extra == FROM_THE_FILE["json_schema_extra"])


def file_field() -> Text:
    return Text("The game file", MAX_FILE, [_EXAMPLE], "game-file")


class FileSettings(Input):
    """The settings that concern a game file. Once it is accepted, `file` is stored apart."""

    file: FileText | None = omitted_when_none("A game file, which then judges the match")
    options: Options = omitted_when_empty({}, description="The file's own settings")
    title: str | None = omitted_when_none("The file's title.", **FROM_THE_FILE)
    file_hash: str | None = omitted_when_none(
        "The file's SHA-256 in hex, for whoever may read the file.", **FROM_THE_FILE
    )
    default_options: Options = omitted_when_empty({}, **FROM_THE_FILE)
    untried_lines: tuple[int, ...] = omitted_when_empty(**FROM_THE_FILE)

    @property
    def chosen_options(self) -> Options:
        """The options that the host has changed from the file's own."""
        return {n: each for n, each in self.options.items() if each != self.default_options.get(n)}


class Mend(RoundAction):
    """Replaces the game file. Without `file`, the host goes on by hand."""

    type: Literal["mend"]
    file: FileText | None = None


FileSettingsT = TypeVar("FileSettingsT", bound=FileSettings)


class FileJudging(ABC, Generic[FileSettingsT, StateT]):
    @abstractmethod
    def read(self, given: FileSettingsT, files: Files, *, drops_unknown: bool) -> tuple[Any, str]:
        """Reads `given.file`, and returns the settings that it makes and its cleaned text.

        No trial has run yet, so `untried_lines` lists every line. With `drops_unknown`, options
        that the file lacks are left out. Raises `FileFailure`.
        """

    @abstractmethod
    def current(self, settings: FileSettingsT, state: StateT | None) -> FileSettingsT:
        """Returns the settings of the file as it was last mended."""

    @abstractmethod
    def hashes(self, settings: FileSettingsT, state: StateT) -> Sequence[str]:
        """Returns the hash of each file that the match has had."""

    @abstractmethod
    def check_mending(self, at: Position[FileSettingsT, StateT]) -> None: ...

    @abstractmethod
    def mend(self, at: Position[FileSettingsT, StateT], new: FileSettingsT | None) -> Move[StateT]:
        """Replaces the file by one that has passed its trial, or drops it."""

    @abstractmethod
    def refused_verdict(
        self, at: Position[FileSettingsT, StateT], cause: CloseCause, reason: str
    ) -> Stuck | None:
        """Returns the failure to report when a season refuses the result that a game file gave.

        It returns None if a host gave that result, since the host is then simply refused.
        """

    @abstractmethod
    def explanations(
        self, at: Position[FileSettingsT, StateT], rounds: Iterable[tuple[Any, Any]]
    ) -> list[EventData | None]:
        """Explains each round from its record and its outcome, without running the file."""

    @abstractmethod
    def has_hosts_verdict(self, record: Any) -> bool:
        """Returns whether a host judged the match in the round of this record."""

    @abstractmethod
    def outcome_shown_to(self, outcome: Any, player: PlayerId | None) -> Model:
        """Returns a round's outcome without what the file told to others in private."""
