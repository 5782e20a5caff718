"""Runs the check of a game file's question on an answer (F6)."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import TypeAdapter

from atua_engine.game import Code, Invalid, Move, Refusal, on_one_line
from atua_engine.game.placeholders import with_names
from atua_engine.game.sandbox import FileFailure
from atua_engine.games.sealed_orders import limits
from atua_engine.games.sealed_orders.game_files import effects, failures, running
from atua_engine.games.sealed_orders.state import Round, SealedState
from atua_engine.model import Json, PlayerId

_VERDICTS = TypeAdapter(list[str | None])
_LONGEST_SENTENCE = 500


def verdicts(
    at: Round, player: PlayerId | None, place: int, candidates: Sequence[Json]
) -> tuple[list[str | None], str]:
    """Runs a question's check on each of the `candidates` in turn, until one passes.

    It returns the check's reason for refusing each, or None for the one that passed, and also what
    the check printed. `player` is None for the host. Raises `FileFailure`.
    """
    state, file = at.state, at.state.file
    assert file
    asked, players = file.asked[place], list(map(str, state.players))
    question = file.host_question or state.questions[place]
    packed = [running.packed_answer(question, asked, each, players) for each in candidates]
    request = running.request_for(at, "check", asked.check or "", at.round)
    request |= {"player": player, "candidates": packed}
    seconds = min(limits.SECONDS_OF_A_CHECK * len(candidates), limits.SECONDS_OF_A_CALL)
    returned = running.call(at.files, running.source_of(at), request, seconds=seconds)
    said = returned.parsed(_VERDICTS)
    if not 0 < len(said) <= len(candidates):
        raise FileFailure(effects.TAMPERED)
    return said, returned.printed


def on_handing_in(at: Round, player: PlayerId | None, place: int, given: Json) -> Move[SealedState]:
    """Runs the file's check on an answer. The move that it returns has the refusal, if any."""
    try:
        [sentence], printed = verdicts(at, player, place, [given])
    except FileFailure as failure:
        assert at.state.file
        players = tuple(dict.fromkeys(filter(None, (*at.state.file.failed_checks, player))))
        state = at.state.but(file=at.state.file.but(failed_checks=players))
        reason = "The game file failed to check this, so it was not taken."
        hint = "Try another answer, or ask the host."
        refusal = Refusal(Code.GAME_FILE_FAILED, reason, hint=hint)
        return Move(state, failures.to_the_hosts(failure), refusal=refusal, failure=failure)
    move = Move(at.state, failures.of_printing(printed))
    if sentence is None:
        return move
    said = on_one_line(with_names(sentence[:_LONGEST_SENTENCE], at.plain_names))
    invalid = Invalid({"/answers": said})
    invalid.reason = said
    return replace(move, refusal=invalid)
