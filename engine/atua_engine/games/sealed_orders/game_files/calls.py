"""Calls a game file's `start` or `close`, and does what it wants by the host's own actions (F2)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from pydantic import TypeAdapter

from atua_engine.game import (
    GARNETS,
    Board,
    Figure,
    Invalid,
    Notice,
    Table,
    addressed,
    validated,
)
from atua_engine.game.sandbox import FileFailure
from atua_engine.games.sealed_orders import (
    changing,
    events,
    figures,
    hosting,
    limits,
    news,
    play,
    showing,
)
from atua_engine.games.sealed_orders.game_files import asking, effects, failures, running
from atua_engine.games.sealed_orders.game_files.effects import Effect, Output
from atua_engine.games.sealed_orders.opening import Given
from atua_engine.games.sealed_orders.state import (
    Called,
    FileState,
    HostMessage,
    Round,
    SealedResult,
    SealedState,
    Shown,
)
from atua_engine.games.sealed_orders.values import Amount, Cards
from atua_engine.model import Json, PlayerId

E = TypeVar("E", bound=Effect)
_CARDS = TypeAdapter(Cards)


def start(at: Round) -> Called:
    called = _call(at, running.request_for(at, "start", "start", 0), "file start", at.round)
    if called.verdict:
        raise FileFailure("`start` must open round 1, and cannot end the match.")
    return called


def close(closed: Round, after: SealedState, given: Given, silent: Sequence[PlayerId]) -> Called:
    """Calls the file to judge a closed round, and returns what the call has done.

    `closed` is the position as the round closed. `after` is the state once what was spent is taken.
    """
    state, file = closed.state, closed.state.file
    assert file
    players = list(map(str, state.players))
    answers: Json = {}
    for player, each in given.items():
        question, asked = state.questions[each.question], file.asked[each.question]
        answers[player] = running.packed_answer(question, asked, each.answers, players)
    if file.host_question:
        own = state.open.hosts_answer or asking.hosts_defaults(closed)
        answers["host"] = running.packed_answer(file.host_question, file.asked[0], own, players)
    answered = file.but(last_answers=answers, last_silent=tuple(silent))
    at = replace(closed, state=after.but(file=answered))
    request = running.request_for(at, "close", file.then or "close", at.round)
    return _call(at, request, "file close", at.round + 1)


def _call(at: Round, request: Json, purpose: str, next_round: int) -> Called:
    file = running.source_of(at)
    returned = running.call(at.files, file, request, seed=at.chance(purpose).randrange(2**62))  # F9
    try:
        called = _applied(replace(at, round=next_round), returned.parsed(effects.OUTPUT))
    except FileFailure as failure:
        failure.line = failure.line or file.top_level.get(request["function"])
        failure.printed = returned.printed
        raise
    return called._replace(notices=[*called.notices, *failures.of_printing(returned.printed)])


def _applied(at: Round, output: Output) -> Called:
    """Applies a call's output. `at.round` is the round that opens."""
    if len(output.kept.encode()) > limits.BYTES_KEPT:
        raise FileFailure(f"The game and its players can keep {limits.BYTES_KEPT:,} bytes in all.")
    wanted = [effects.parsed(each) for each in output.effects]
    messages = _messages(at.state, _of_kind(effects.Tell, wanted))
    state = _with_values(at, output)
    notices = [
        *(notice for each in messages for notice in _notices_of(each)),
        *news.of_values(at.state, state, "file"),
    ]
    # Only the last showing of each thing counts, since nobody sees those before it.
    shows = {(each.name, each.to): each for each in reversed(_of_kind(effects.Show, wanted))}
    for show in reversed(shows.values()):
        with failures.at_line(show.line):
            _check_figures([show.figure] if show.figure else [])
            new = Shown(
                name=show.name, to=show.to, text=show.text, figure=show.figure, by_file=True
            )
            move = showing.show(replace(at, state=state), new)
        state, notices = move.state, [*notices, *move.notices]
    assert state.file
    file = FileState(
        kept=output.kept,
        attributes={str(whose): names for whose, names in output.attributes.items()},
        last_answers=state.file.last_answers,
        last_silent=state.file.last_silent,
    )
    at = replace(at, state=state.but(file=file))
    if ends := _of_kind(effects.End, wanted):
        over = at.state.but(file=file.but(last_answers={}))
        return Called(over, messages, _verdict(at, ends, wanted), notices, ())
    opened = asking.open_round(at, wanted)
    return Called(opened.state, messages, None, notices, opened.notices)


def _of_kind(kind: type[E], wanted: Sequence[Effect]) -> list[E]:
    return [each for each in wanted if isinstance(each, kind)]


def _messages(state: SealedState, tells: Sequence[effects.Tell]) -> tuple[HostMessage, ...]:
    messages: list[HostMessage] = []
    for each in tells:
        with failures.at_line(each.line):
            _check_figures(each.figures)
            to = each.to and play.seated(state, each.to)
            messages.append(HostMessage(to=to or None, text=each.text or "", figures=each.figures))
            hosting.require_room_in_round(messages)
    return tuple(messages)


def _notices_of(message: HostMessage) -> list[Notice]:
    def told(to: tuple[PlayerId, ...] | None) -> events.HostTold:
        return events.HostTold(to=to, text=message.text, figures=message.figures, by_file=True)

    return addressed(told, message.to, together=False)


def _check_figures(given: Sequence[Figure]) -> None:
    for figure in given:
        if isinstance(figure, Table) and (fault := figures.fault_of(figure)):
            raise FileFailure(f"A table {fault}.")
        if isinstance(figure, Board):
            asking.check_marks(figure)


def _with_values(at: Round, output: Output) -> SealedState:
    state = at.state
    for player, own in output.values.items():
        held = at.state.values_of(player) if player in at.state.written else {}
        for name, given in own.items():
            if held.get(name) == (tuple(given) if isinstance(given, list) else given):
                continue
            with failures.at_line(output.last_set.get(f"{player}.{name}")):
                if (new := _amount(name, given)) != held.get(name):
                    wanted = {player: {name: new}}
                    state = changing.silently(replace(at, state=state), wanted, "file")
    return state


def _amount(name: str, given: int | str | list[str]) -> Amount:
    if isinstance(given, int):
        if name == GARNETS and given < 0:
            raise FileFailure(f"A player would have {given} garnets. Take no more than they have.")
        return given
    try:
        cards: Amount = validated(_CARDS.validate_python, running.as_cards(given))
    except Invalid as invalid:
        raise FileFailure(f"Each text in player.{name} {invalid.fault}.") from None
    return cards


def _verdict(at: Round, ends: list[effects.End], wanted: list[Effect]) -> SealedResult | None:
    if len(ends) > 1:
        twice = "The match is ended twice. Write `return` after game.end(…)."
        raise FileFailure(twice, ends[1].line)
    if opening := [each for each in wanted if isinstance(each, effects.Ask | effects.Wait)]:
        both = "This call both asks and ends the match. Use `else`, or `return` after game.end(…)."
        raise FileFailure(both, max(opening[0].line, ends[0].line))
    [end] = ends
    given = SealedResult(
        winners=end.winners, losers=end.losers, garnets=end.garnets, prizes=end.prizes
    )
    with failures.at_line(end.line):
        return hosting.judge(at, given, unplayed=False).state.open.verdict
