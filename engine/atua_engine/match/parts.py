"""Fields whose model depends on the game, and looking up a game's rules."""

from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    ValidationError,
    ValidationInfo,
)
from pydantic_core import CoreSchema, core_schema

from atua_engine.catalogue import GAMES
from atua_engine.errors import Code, Refusal
from atua_engine.game import AnyGame, Entry, Result
from atua_engine.model import Input, Model

M = TypeVar("M", bound=Model)


def rules_of(game: str, version: int | None = None) -> AnyGame:
    rules = GAMES.find(game)
    if rules is None:
        raise Refusal(Code.GAME_MISSING, f"This is a match of {game}, which is not installed here.")
    if version not in (None, rules.version, *rules.earlier_versions):
        raise Refusal(
            Code.GAME_MISSING,
            f"This match follows version {version} of the rules of {game}, and the one installed"
            f" here is {rules.version}.",
        )
    return rules


def unreadable(game: str) -> Refusal:
    return Refusal(
        Code.GAME_MISSING,
        f"The game {game} that is installed here cannot read what this match has stored.",
        hint="Install the release of it that the match began under.",
    )


def read_stored(rules: AnyGame, model: type[M], stored: object) -> M:
    """Parses something that a game stored. Its package may have changed its models since."""
    try:
        return model.model_validate(stored, context=rules)
    except ValidationError:
        raise unreadable(rules.id) from None


@dataclass(frozen=True)
class GamePart:
    """Annotates a field whose model is the attribute `shape` of a game's `Shapes`.

    The game comes from the validation context, or else from the model's own `game` and
    `rules_version` fields, which must be declared first. If the game is missing, the value stays
    plain JSON, so that the match can still be found and deleted. The contract puts each game's
    schema in the field's place.
    """

    shape: str
    parsed: bool = True
    stored: bool = False
    """If set, the value also stays plain JSON when it no longer fits the game's model."""

    def __get_pydantic_core_schema__(self, source: Any, _: GetCoreSchemaHandler) -> CoreSchema:
        anything = core_schema.any_schema()
        if not self.parsed:
            return anything
        return core_schema.with_info_after_validator_function(self._parse, anything)

    def __get_pydantic_json_schema__(self, _: CoreSchema, __: GetJsonSchemaHandler) -> Any:
        return {"x-game-part": self.shape}

    def _parse(self, value: Any, info: ValidationInfo) -> Any:
        if isinstance(value, Model):
            return value
        try:
            rules = info.context or rules_of(
                info.data.get("game", ""), info.data.get("rules_version")
            )
        except Refusal:
            return value
        try:
            return getattr(rules.shapes, self.shape).model_validate(value)
        except ValidationError:
            if self.stored:
                return value
            raise


def _installed(game: str) -> str:
    if game not in GAMES:
        raise ValueError(f"must be one of {', '.join(GAMES)}")
    return game


InstalledGame = Annotated[str, AfterValidator(_installed)]
Settings = Annotated[Input, GamePart("settings")]
RosterEntry = Annotated[Entry, GamePart("entry")]
Opening = Annotated[Model, GamePart("opening")]
Introduction = Annotated[Model, GamePart("introduction")]
Summary = Annotated[Model, GamePart("summary")]
MatchResult = Annotated[Result, GamePart("result")]

StoredSettings = Annotated[Input, GamePart("settings", stored=True)]
StoredOpening = Annotated[Model, GamePart("opening", stored=True)]
StoredState = Annotated[Model, GamePart("state", stored=True)]
StoredResult = Annotated[Result, GamePart("result", stored=True)]
