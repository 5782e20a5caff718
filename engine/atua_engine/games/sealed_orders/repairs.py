"""Reopens a round, ends a match early, and records and replays rounds."""

from collections import Counter
from dataclasses import replace

from atua_engine.game import GARNETS, NO_TRANSFERS, Code, Move, Recorder, Refusal, Repairs, public
from atua_engine.games.sealed_orders import (
    answers,
    changing,
    closing,
    dealing,
    events,
    file_judging,
    gifts,
    hosting,
    news,
    play,
    updating,
)
from atua_engine.games.sealed_orders.settings import SealedSettings, unless_none
from atua_engine.games.sealed_orders.state import Dealing, Round, SealedRound, SealedState
from atua_engine.model import PlayerId


class SealedRepairs(Repairs[SealedSettings, SealedState]):
    def cut_short(self, state: SealedState) -> SealedState:
        return state.with_open(texts={}, answers={}, values=changing.changed_in_round(state))

    def reopen(self, before: Round, since: SealedState) -> Move[SealedState]:  # S12
        state = before.state.with_open(verdict=None, unplayed=False)
        state = state.but(host_changes=since.host_changes, mends=since.mends)  # F4
        file = state.file and state.file.but(failed_close=None)
        state = state.but(file=None if since.mends.is_dropped else file)
        notices = news.between(since, state, "reopening")
        if since.rules != state.rules:
            rules = unless_none(state.rules or before.settings.rules)
            notices.append(public(events.RulesChanged(rules=rules)))
        return Move(state, notices)

    def resume(self, at: Round) -> Move[SealedState] | None:  # F3
        cause = at.state.file and at.state.file.failed_close
        return Move(at.state, closes_round=True, cause=cause) if cause else None


class SealedRecorder(Recorder[SealedSettings, SealedState, SealedRound]):
    model = SealedRound

    def record(self, state: SealedState) -> SealedRound:
        return closing.record_of(state)

    def shown_to(self, record: SealedRound, player: PlayerId | None) -> SealedRound:  # S6
        own = (
            message.but(to=(player,)) if message.to and not message.together else message  # S4
            for message in record.messages
            if not message.to or player in message.to
        )
        return record.but(messages=tuple(own))

    def replay(self, at: Round, record: SealedRound) -> SealedState:
        if record.mend:
            at = replace(at, state=file_judging.with_mend(at.state, record.mend))
        if at.state.file:
            at = replace(at, state=_as_the_file_asked(at, record))
        state = _with_values(at, record)
        if record.values and record.values != changing.changed_in_round(state):
            raise Refusal(Code.NOT_ALLOWED, "The values do not follow from what was done.")
        state = state.with_open(questions=record.questions).but(shown=record.boards)
        asked = hosting.ask(replace(at, state=state), record.questions, record.rules, record.title)
        state = asked.state.with_open(questions=record.questions, rules=record.rules)
        if record.texts and not state.takes_texts:
            raise Refusal(Code.NOT_ALLOWED, "A round with questions takes no free text.")
        for player, text in record.texts.items():
            state = play.hand_in_text(state, player, text).state
        for player in play.seated(state, record.answers):
            if not play.stands(at, state, player, record.answers[player]):
                raise Refusal(Code.NOT_ALLOWED, f"{player} could not have given this answer.")
        state = state.with_open(answers=record.answers)
        for message in record.messages:
            state = hosting.tell(state, message).state
        can_wait = at.settings.wait_for_host or state.turn
        may_be_unplayed = record.verdict and can_wait and at.round > 1
        if record.unplayed and not may_be_unplayed:
            raise Refusal(Code.NOT_ALLOWED, "The match did not wait for the host in this round.")
        if record.verdict is None:
            return state
        judged = hosting.judge(replace(at, state=state), record.verdict, unplayed=record.unplayed)
        return judged.state


def _as_the_file_asked(at: Round, record: SealedRound) -> SealedState:
    """Checks that a round's record fits what the file asked, and replays the host's answer."""
    state = at.state
    assert state.file
    has_deal = any(isinstance(change, Dealing) for change in record.changes)
    if has_deal or (record.questions, record.title) != (state.open.questions, state.open.title):
        raise Refusal(Code.NOT_ALLOWED, "The game file did not open this round as it is recorded.")
    if record.hosts_answer is None or state.file.host_question is None:
        return state
    seat = play.seat_of(at, state, None)
    given = answers.checked(state.file.host_question, record.hosts_answer, seat)
    return state.with_open(hosts_answer=given)


def _with_values(at: Round, record: SealedRound) -> SealedState:
    """Replays a round's deals, updates and gifts, except the opening deals, which `at` has."""
    state, made = at.state, at.state.open.changes
    if record.changes[: len(made)] != made:
        raise Refusal(Code.NOT_ALLOWED, "The opening's deals do not follow from the seed.")
    garnets = Counter[PlayerId]()
    for change in record.changes[len(made) :]:
        if isinstance(change, Dealing):
            state = _dealing_again(replace(at, state=state), change)
            continue
        # The record has the gifts only as totals, so the garnets change once, at the end.
        others = {player: dict(own) for player, own in change.changes.items()}
        for player, own in others.items():
            if isinstance(added := own.get(GARNETS), int):
                garnets[player] += added
                del own[GARNETS]
        wanted = updating.amounts_after(state, others)
        state = changing.change(replace(at, state=state), wanted, "update").state
        state = changing.noting(state, change)
    if record.gifts and not at.settings.garnet_transfers:
        raise Refusal(Code.NOT_ALLOWED, NO_TRANSFERS)
    return gifts.give_all(replace(at, state=state), record.gifts, garnets).state


def _dealing_again(at: Round, recorded: Dealing) -> SealedState:
    numbered = replace(at, state=at.state.but(host_changes=recorded.number))
    state = dealing.deal(numbered, recorded.deal).state
    if recorded.number <= at.state.host_changes or state.open.changes[-1] != recorded:
        raise Refusal(Code.NOT_ALLOWED, f"Deal {recorded.number} does not follow from the seed.")
    return state
