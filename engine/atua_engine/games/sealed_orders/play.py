"""Texts, messages and the host's verdict, as they happen and as they replay."""

from collections.abc import Iterable
from dataclasses import replace

from atua_engine.game import (
    Code,
    Hosting,
    Move,
    Position,
    Recorder,
    Refusal,
    Repairs,
    public,
    secret,
)
from atua_engine.games.sealed_orders import models
from atua_engine.games.sealed_orders.models import (
    HostMessage,
    SealedResult,
    SealedRound,
    SealedSettings,
    SealedState,
    SealedText,
)
from atua_engine.model import PlayerId

Round = Position[SealedSettings, SealedState]


def longest_text(state: SealedState, player: PlayerId) -> int:
    left = models.TEXT_IN_A_MATCH // len(state.written) - state.written[player]
    return min(models.MAX_TEXT, max(left, models.SHORT_TEXT))


def submit(state: SealedState, player: PlayerId, given: SealedText) -> Move[SealedState]:  # S2
    _seated(state, [player])
    if len(given.text) > (longest := longest_text(state, player)):
        raise Refusal(
            Code.NOT_ALLOWED,
            f"You have written so much that this text can have {longest} characters.",
        )
    told = models.TextSubmitted(player_id=player, **dict(given))
    # In the roster's order, so that a replay gives the same.
    texts = {**state.open.texts, player: given}
    texts = {seat: texts[seat] for seat in state.written if seat in texts}
    return Move(state.but(open=state.open.but(texts=texts)), [secret(told, player)])


class SealedHosting(Hosting[SealedSettings, SealedState]):
    def offers(self, at: Round) -> list[str]:
        return ["tell", "judge"]

    def act(self, at: Round, action: models.Tell | models.Judge) -> Move[SealedState]:
        if isinstance(action, models.Tell):
            message = HostMessage(to=action.to, together=action.together, text=action.text)
            return _tell(at.state, message)
        verdict = SealedResult(winners=action.winners, losers=action.losers, garnets=action.garnets)
        return _judge(at, verdict, unplayed=at.awaits_host and at.rules_version >= 2)


class SealedRepairs(Repairs[SealedSettings, SealedState]):
    def cut_short(self, state: SealedState) -> SealedState:
        return state.but(open=state.open.but(texts={}))

    def reopen(self, before: Round, since: SealedState) -> Move[SealedState]:
        return Move(before.state.but(open=before.state.open.but(verdict=None, unplayed=False)))


class SealedRecorder(Recorder[SealedSettings, SealedState, SealedRound]):
    model = SealedRound

    def record(self, state: SealedState) -> SealedRound:
        return state.open

    def shown_to(self, record: SealedRound, player: PlayerId | None) -> SealedRound:  # S6
        own = (
            message.but(to=(player,)) if message.to and not message.together else message  # S4
            for message in record.messages
            if not message.to or player in message.to
        )
        return record.but(messages=tuple(own))

    def replay(self, at: Round, record: SealedRound) -> SealedState:
        state = at.state
        for player, given in record.texts.items():
            state = submit(state, player, given).state
        for message in record.messages:
            state = _tell(state, message).state
        may_be_unplayed = record.verdict and at.settings.wait_for_host and at.round > 1
        if record.unplayed and not may_be_unplayed:
            raise Refusal(Code.NOT_ALLOWED, "The match did not wait for the host in this round.")
        if record.verdict is None:
            return state
        return _judge(replace(at, state=state), record.verdict, unplayed=record.unplayed).state


def _tell(state: SealedState, message: HostMessage) -> Move[SealedState]:  # S4
    message = message.but(to=message.to and _seated(state, message.to))
    messages = (*state.open.messages, message)
    state = state.but(
        open=state.open.but(messages=messages),
        messages=state.messages + 1,
        told=state.told + len(message.text),
    )
    for count, most, what in (
        (len(messages), models.MESSAGES_IN_A_ROUND, "messages in a round"),
        (sum(len(each.text) for each in messages), models.TOLD_IN_A_ROUND, "characters in a round"),
        (state.messages, models.MESSAGES_IN_A_MATCH, "messages in a match"),
        (state.told, models.TOLD_IN_A_MATCH, "characters in a match"),
    ):
        if count > most:
            raise Refusal(Code.NOT_ALLOWED, f"The host can send {most:,} {what}.")
    if message.to is None:
        return Move(state, [public(models.HostTold(to=None, text=message.text))])
    groups = [message.to] if message.together else [(player,) for player in message.to]
    return Move(state, [secret(models.HostTold(to=to, text=message.text), *to) for to in groups])


def _judge(at: Round, given: SealedResult, *, unplayed: bool) -> Move[SealedState]:  # S5
    state = at.state
    winners, losers = _seated(state, given.winners), _seated(state, given.losers)
    if both := [player for player in winners if player in losers]:
        raise Refusal(Code.NOT_ALLOWED, f"{at.name(both[0])} cannot both win and lose.")
    prizes = {p: given.garnets[p] for p in _seated(state, given.garnets) if given.garnets[p]}
    verdict = SealedResult(winners=winners, losers=losers, garnets=prizes)
    judged = state.open.but(verdict=verdict, unplayed=unplayed)
    return Move(state.but(open=judged), closes_round=True, cause="host")


def _seated(state: SealedState, players: Iterable[PlayerId]) -> tuple[PlayerId, ...]:
    """Gives each of these players once, in the roster's order."""
    named = set(players)
    if named - state.written.keys():
        raise Refusal(Code.INVALID_TARGET, "There is no such player in this match.")
    return tuple(player for player in state.written if player in named)
