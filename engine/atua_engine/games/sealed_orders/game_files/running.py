"""Makes one call of a game file in the sandbox."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

from pydantic import TypeAdapter, ValidationError

from atua_engine.game.placeholders import count_placeholders, placeholder, with_escapes_undone
from atua_engine.game.sandbox import FileFailure, Files, Program
from atua_engine.games.sealed_orders import limits
from atua_engine.games.sealed_orders.game_files import effects, explaining, rewriting, source
from atua_engine.games.sealed_orders.game_files.source import Source
from atua_engine.games.sealed_orders.questions import Question
from atua_engine.games.sealed_orders.state import FileQuestion, Round
from atua_engine.games.sealed_orders.values import Amount
from atua_engine.model import Json

T = TypeVar("T")


class Returned(NamedTuple):
    json: str
    printed: str

    def parsed(self, shape: TypeAdapter[T]) -> T:
        try:
            return shape.validate_json(self.json)
        except ValidationError:
            raise FileFailure(effects.TAMPERED) from None


def call(
    files: Files,
    file: Source,
    request: Json,
    *,
    seed: int = 0,
    seconds: float = limits.SECONDS_OF_A_CALL,
) -> Returned:
    """Runs a game file in the sandbox with one request, and returns its output.

    It is tried once more if it runs out of time or loses its worker. Raises `FileFailure`.
    """
    code, own_lines = rewriting.rewritten(file, files.reports_every_line)
    request = request | {
        "top_level": file.top_level,
        "changing_lines": file.changing_lines,
        "field_names": file.field_names,
    }
    program = Program(source.prelude(), code, {"_request": request}, seed, seconds * files.patience)
    ran = files.run(program)
    if ran.stop and ran.stop.cause != "error":
        ran = files.run(program)
    printed = with_escapes_undone(ran.printed.strip())
    if len(printed) > limits.PRINTED_IN_A_NOTE:
        printed = f"{printed[: limits.PRINTED_IN_A_NOTE]}…"
    if ran.stop is None:
        return Returned(_within_limits(ran.output), printed)
    attributes = request.get("attributes", {})
    of_a_player = attributes.get("player") or file.attributes_set
    known = {
        "_Game": attributes.get("game") or [*file.attributes_set],
        "_Player": [*request.get("value_names", ()), *of_a_player],
        "_Answer": file.field_names,
    }
    # The prelude reports a line just before it stops, if no line of the file is running then.
    is_reported = ran.stop.error == "RuntimeError" or ran.stop.cause == "time"
    reported = ran.reported_lines[-1] if is_reported and ran.reported_lines else None
    line = own_lines.get(ran.stop.line or 0) or reported
    failure = FileFailure(
        explaining.explained(ran.stop, known, seconds),
        line or file.top_level.get(request.get("function", "")),
        is_passing=ran.stop.cause != "error",
    )
    failure.printed = printed
    raise failure


def _within_limits(output: object) -> str:
    if not isinstance(output, str) or len(output) > limits.CHARACTERS_OF_A_CALL:
        raise FileFailure("This call tells, shows, asks or keeps far too much.")
    if count_placeholders(output) > limits.NAMES_IN_A_CALL:
        raise FileFailure(f"A call's texts can name players {limits.NAMES_IN_A_CALL:,} times.")
    return output


def as_cards(given: Any) -> Any:
    """Returns a text as a list of one card, or of none if it is empty. The rest is unchanged."""
    return [given] * bool(given) if isinstance(given, str) else given


def source_of(at: Round) -> Source:
    """Returns the match's game file: the host's latest replacement, or else the first."""
    file_hash = at.state.judged_by(at.settings).file_hash or ""
    return source.of(at.match_id, at.files.text(at.match_id, file_hash))


def request_for(at: Round, stage: str, function: str, round: int) -> Json:
    """Returns the JSON that the sandbox needs to call one of the file's functions in a match."""
    state, settings = at.state, at.state.judged_by(at.settings)
    assert state.file and settings.facts
    one_card = settings.facts.single_cards

    def unpacked(name: str, amount: Amount) -> object:
        if isinstance(amount, int):
            return amount
        return ", ".join(amount) if name in one_card else list(amount)

    return {
        "stage": stage,
        "function": function,
        "round": round,
        "settings": settings.options,
        "players": {str(player): placeholder(player) for player in state.players},
        "jury": list(state.jury),
        "value_names": list(at.settings.all_values),
        "values": {
            player: {name: unpacked(name, each) for name, each in state.values_of(player).items()}
            for player in state.players
        },
        "kept": state.file.kept,
        "attributes": {
            whose: list(dict.fromkeys((*names, *state.mends.attributes.get(whose, ()))))
            for whose, names in state.file.attributes.items()
        },
        "answers": state.file.last_answers,
        "silent": list(state.file.last_silent),
    }


def packed_answer(
    question: Question, asked: FileQuestion, answers: Json, players: list[str]
) -> Json:
    """Converts an answer to the JSON from which the sandbox makes `player.answer`.

    A player's id is marked to become a player object. An option becomes the value that the file
    gave for it, such as 7 for "7".
    """
    packed: Json = {}
    for field in (each for each in question.fields if each.name in answers):
        own: Mapping[str, object] = asked.options.get(field.name, {})
        if field.names_players:
            own = {player: {"p": player} for player in players}
        answer = answers[field.name]
        if field.kind == "allocation":
            every = field.options or field.among or players
            packed[field.name] = {"d": [[own.get(str(o), o), answer.get(o, 0)] for o in every]}
        elif isinstance(answer, list):
            packed[field.name] = [own.get(pick, pick) for pick in answer]
        else:
            packed[field.name] = own.get(answer, answer)
    return packed
