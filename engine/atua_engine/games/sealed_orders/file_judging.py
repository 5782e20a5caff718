"""Sealed Orders as a game file judges it: reading, mending and revealing (F4, F7).

The modules of `game_files` are imported only by a match that runs its file.
"""

import json
from collections.abc import Iterable
from dataclasses import replace

from atua_engine.game import Code, EventData, Move, Refusal, Stuck, public
from atua_engine.game.file_judging import FileJudging
from atua_engine.game.sandbox import BadGameFile, FileFailure, Files
from atua_engine.games.sealed_orders import events, hosting, opening, play
from atua_engine.games.sealed_orders.settings import SealedSettings
from atua_engine.games.sealed_orders.state import (
    FileState,
    Mend,
    Mends,
    Round,
    SealedAnswer,
    SealedOutcome,
    SealedRound,
    SealedState,
)
from atua_engine.model import CloseCause, Json, PlayerId


class SealedFileJudging(FileJudging[SealedSettings, SealedState]):
    def read(
        self, given: SealedSettings, files: Files, *, drops_unknown: bool
    ) -> tuple[SealedSettings, str]:
        from atua_engine.games.sealed_orders.game_files import reading

        return reading.read(given, files, drops_unknown=drops_unknown)

    def current(self, settings: SealedSettings, state: SealedState | None) -> SealedSettings:
        return state.judged_by(settings) if state else settings

    def hashes(self, settings: SealedSettings, state: SealedState) -> list[str]:
        return [settings.file_hash or "", *state.mends.hashes]

    def check_mending(self, at: Round) -> None:
        if bar := hosting.bar_to_mending(at):
            raise Refusal(Code.NOT_ALLOWED, bar)

    def mend(self, at: Round, new: SealedSettings | None) -> Move[SealedState]:
        state, old = at.state, at.state.judged_by(at.settings)
        assert at.state.file
        failed_close = at.state.file.failed_close
        notices = [public(events.FileChanged(dropped=not new))]
        if new is None:
            state = with_mend(state, Mend(settings=None))
        else:
            _check_replacing(at, new)
            text = at.files.text(at.match_id, new.file_hash or "")
            state = with_mend(state, Mend(settings=new, attributes=_attributes_of(at, new)))
            # An export has the text as JSON, which Lambda wraps in JSON once more.
            wrapped = json.dumps(json.dumps(text, ensure_ascii=False), ensure_ascii=False)
            state = state.but(mends=state.mends.but(size=state.mends.size + len(wrapped.encode())))
            hosting.require_room_in_match(state)
            if new.rules != old.rules:
                notices.append(public(events.RulesChanged(rules=new.rules)))
        return Move(
            state,
            notices,
            closes_round=bool(failed_close),
            cause=failed_close or "host",
            restarts_clock=bool(at.state.file.host_question) and new is None,
        )

    def refused_verdict(self, at: Round, cause: CloseCause, reason: str) -> Stuck | None:
        from atua_engine.games.sealed_orders.game_files import failures

        if at.state.file is None or at.state.open.verdict:
            return None
        failure = FileFailure(f"The season refuses the file's verdict. {reason}")
        return failures.of_a_close(at, cause, failure)

    def explanations(
        self, at: Round, rounds: Iterable[tuple[SealedRound, SealedOutcome]]
    ) -> list[EventData | None]:
        state, explained = at.state.but(jury=at.jury), []
        for record, outcome in rounds:
            values = {p: own | outcome.values.get(p, {}) for p, own in state.values.items()}
            asked = state.questions if record.questions is None else record.questions
            state = state.but(questions=asked, open=record, values=values, shown=record.boards)
            given = dict(record.answers)
            for player in outcome.silent if asked else ():
                default = outcome.defaults.get(player, {})
                given[player] = SealedAnswer(
                    question=state.question_for(player) or 0, answers=default
                )
            given = play.in_order(state, given)
            explained.append(opening.to_the_host(replace(at, state=state), given, outcome.silent))
            state = state.but(last_turn=state.turn)
        return explained

    def has_hosts_verdict(self, record: SealedRound | Json) -> bool:
        return SealedRound.model_validate(record).verdict is not None

    def outcome_shown_to(self, outcome: SealedOutcome, player: PlayerId | None) -> SealedOutcome:
        seen = (each for each in outcome.news if not each.to or player in each.to)
        return outcome.but(news=tuple(each.but(to=each.to and (player,)) for each in seen))


def with_mend(state: SealedState, mend: Mend) -> SealedState:
    """Returns the state after the host has replaced the game file, or has dropped it."""
    old = state.mends
    if mend.settings is None:
        return state.but(file=None, mends=old.but(count=old.count + 1, is_dropped=True))
    hashes = (*old.hashes, mend.settings.file_hash or "")
    new = Mends(settings=mend.settings, attributes=mend.attributes, hashes=hashes, size=old.size)
    return state.but(mends=new.but(count=old.count + 1))


def _check_replacing(at: Round, new: SealedSettings) -> None:
    def shape(settings: SealedSettings) -> object:
        assert settings.facts
        values = {name: (each.has_cards, each.public) for name, each in settings.all_values.items()}
        return values, {*settings.facts.single_cards}, settings.garnet_transfers

    assert new.facts and at.state.file
    fault = None
    if shape(new) != shape(at.settings):
        fault = "A mend must keep the values' names, kinds and secrecy, and GARNETS and GIFTS."
    elif len(at.state.players) not in range(*new.facts.seats):
        fault = f"PLAYERS must allow the {len(at.state.players)} who are playing."
    elif new.facts.uses_the_host and at.host_is_blind:
        fault = "A file cannot use game.host in a match whose host is blind."
    elif lacking := _functions_lacking(at, new):
        fault = f"The open round needs the function `{lacking[0]}`, so keep that."
    if fault:
        raise BadGameFile(FileFailure(fault))


def _functions_lacking(at: Round, new: SealedSettings) -> list[str]:
    from atua_engine.games.sealed_orders.game_files import running

    assert at.state.file
    file = running.source_of(replace(at, state=with_mend(at.state, Mend(settings=new))))
    needed = (at.state.file.then, *(asked.check for asked in at.state.file.asked))
    return [name for name in needed if name and name not in file.top_level]


def _attributes_of(at: Round, new: SealedSettings) -> dict[str, tuple[str, ...]]:
    """Returns what the new file's `start` would set, by running it in a throwaway match."""
    from atua_engine.games.sealed_orders.game_files import calls

    fresh = with_mend(at.state, Mend(settings=new)).but(file=FileState(), open=SealedRound())
    held = fresh.values.get(fresh.players[0], {})
    starts = {name: value.start for name, value in new.values.items() if name in held}
    fresh = fresh.but(values=dict.fromkeys(fresh.players, starts), shown=())
    try:
        started = calls.start(replace(at, state=fresh, round=1, seed="mend")).state.file
    except FileFailure as failure:
        raise BadGameFile(failure) from None
    assert started
    return started.attributes
