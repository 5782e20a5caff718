"""The host's actions: telling, showing, asking, dealing, updating and judging."""

from collections.abc import Sequence
from dataclasses import replace

from atua_engine.game import (
    GARNETS,
    Code,
    Hosting,
    Invalid,
    Move,
    Refusal,
    addressed,
    public,
    secret,
)
from atua_engine.games.sealed_orders import (
    actions,
    answers,
    changing,
    dealing,
    events,
    faults,
    figures,
    limits,
    news,
    play,
    showing,
    updating,
)
from atua_engine.games.sealed_orders.host_inputs import as_filled
from atua_engine.games.sealed_orders.questions import Question
from atua_engine.games.sealed_orders.settings import SealedSettings, unless_none
from atua_engine.games.sealed_orders.state import (
    HostMessage,
    Round,
    SealedResult,
    SealedState,
    Shown,
)
from atua_engine.games.sealed_orders.values import Deal
from atua_engine.model import PlayerId

HostAction = (actions.Tell | actions.Show | actions.Ask | actions.DealCards | actions.Update) | (
    actions.Answer | actions.Judge
)


class SealedHosting(Hosting[SealedSettings, SealedState]):
    blind_actions = ("tell",)  # F8

    def offers(self, at: Round) -> list[str]:
        can_change, by_hand = not _bar_to_changes(at), at.state.file is None  # F5
        has_cards = any(value.has_cards for value in at.settings.values.values())
        offered = {
            "answer": self.is_awaited(at.state),
            "tell": True,
            "ask": can_change and by_hand,
            "deal": can_change and by_hand and has_cards,
            "update": can_change,
            "show": can_change,
            "mend": not bar_to_mending(at),
            "judge": True,
        }
        return [type for type, is_offered in offered.items() if is_offered]

    def is_awaited(self, state: SealedState) -> bool:
        return bool(state.file and state.file.host_question)

    def act(self, at: Round, action: HostAction) -> Move[SealedState]:
        if isinstance(action, actions.Tell):
            drawn = tuple(figures.given(action.table, action.board, hex=action.hex))
            message = HostMessage(to=action.to, together=action.together, text=action.text or "")
            return tell(at.state, message.but(figures=drawn))
        if isinstance(action, actions.Judge):
            verdict = SealedResult(**{name: getattr(action, name) for name in _OF_A_VERDICT})
            return judge(at, verdict, unplayed=_is_unplayed(at))
        if isinstance(action, actions.Answer):
            return _answer(at, action)
        if at.state.file and isinstance(action, actions.Ask | actions.DealCards):
            hint = "To go on by hand, mend it with no file."
            raise Refusal(Code.NOT_ALLOWED, "The game file asks and deals.", hint=hint)
        if bar := _bar_to_changes(at):
            raise Refusal(Code.NOT_ALLOWED, bar)
        at = replace(at, state=at.state.but(host_changes=at.state.host_changes + 1))
        match action:
            case actions.Ask():
                return _ask(at, action)
            case actions.Show():
                return _show(at, action)
            case actions.DealCards():
                wanted = Deal(**{name: getattr(action, name) for name in Deal.model_fields})
                return dealing.deal(at, wanted)
            case actions.Update():
                return _update(at, action)


_OF_A_VERDICT = ("winners", "losers", "garnets", "prizes")


def _bar_to_changes(at: Round) -> str | None:
    if at.rules_version < 2:
        return "This match began before Sealed Orders had questions and values."
    if at.state.host_changes >= limits.CHANGES_IN_A_MATCH:
        return f"The host can ask, show, deal and update {limits.CHANGES_IN_A_MATCH:,} times."
    return None


def bar_to_mending(at: Round) -> str | None:  # F4
    if at.state.file is None:
        return "This match has no game file in charge."
    if at.state.mends.count >= limits.MAX_MENDS:
        return f"A game file can be mended {limits.MAX_MENDS} times in a match."
    return None


def _answer(at: Round, action: actions.Answer) -> Move[SealedState]:
    question = at.state.file and at.state.file.host_question
    if not question:
        raise Refusal(Code.NOT_ALLOWED, "Nothing is asked of the host in this round.")
    given = answers.checked(question, action.answers, play.seat_of(at, at.state, None))
    checked = play.by_the_file(at, None, 0, given)
    if checked.refusal:
        return checked
    state = at.state.with_open(hosts_answer=given)
    return Move(state, checked.notices, closes_round=True, cause="host")


def _is_unplayed(at: Round) -> bool:  # S5
    """Returns whether the open round has yet to be played, so that a verdict leaves it out."""
    is_untaken_turn = at.state.turn is not None and not at.state.open.answers and at.round > 1
    return (at.awaits_host or is_untaken_turn) and at.rules_version >= 2


def characters_of(message: HostMessage) -> int:
    return len(message.text) + sum(map(figures.characters_of, message.figures))


def tell(state: SealedState, message: HostMessage) -> Move[SealedState]:  # S4
    message = message.but(to=message.to and play.seated(state, message.to))
    messages = (*state.open.messages, message)
    state = state.with_open(messages=messages)
    state = state.but(messages=state.messages + 1, told=state.told + characters_of(message))
    require_room_in_round(messages)
    require_room_in_match(state)

    def told(to: tuple[PlayerId, ...] | None) -> events.HostTold:
        return events.HostTold(to=to, text=message.text, figures=message.figures)

    return Move(state, addressed(told, message.to, together=message.together))


def require_room_in_round(messages: Sequence[HostMessage]) -> None:
    newest = messages[-1]
    copies = len(newest.to) if newest.to and not newest.together else 1
    _require(len(messages), limits.MESSAGES_IN_A_ROUND, "messages in a round")
    _require(sum(map(characters_of, messages)), limits.TOLD_IN_A_ROUND, "characters in a round")
    _require(copies * characters_of(newest), limits.CHARACTERS_OF_ALL_COPIES, "characters at once")


def require_room_in_match(state: SealedState) -> None:
    """Refuses if the host's messages and mended files would be too much for one export."""
    _require(state.messages, limits.MESSAGES_IN_A_MATCH, "messages in a match")
    # A character of a message can take four bytes.
    _require(state.told + state.mends.size // 4, limits.TOLD_IN_A_MATCH, "characters in a match")


def _require(count: int, most: int, what: str) -> None:
    if count > most:
        raise Refusal(Code.NOT_ALLOWED, f"The host can send {most:,} {what}.")


def _show(at: Round, action: actions.Show) -> Move[SealedState]:
    figure = next(iter(figures.given(action.table, action.board, hex=action.hex)), None)
    new = Shown(name=action.name, to=action.to, text=action.text, figure=figure)
    if new.is_empty:
        showing.require_shown(at.state, new)
    return showing.show(at, new)


def _ask(at: Round, action: actions.Ask) -> Move[SealedState]:
    if (action.questions, action.rules, action.title) == (None, None, None):
        raise Refusal(Code.NOT_ALLOWED, "This names neither questions, rules nor a title.")
    move = ask(at, action.questions, action.rules, action.title)
    if move.state.questions != at.state.questions:
        faults.refuse(faults.of_boards(move.state.questions, at.state.shown), under="/questions")
    return move


def ask(
    at: Round, questions: tuple[Question, ...] | None, rules: str | None, title: str | None
) -> Move[SealedState]:
    state, notices = at.state, []
    if title is not None and title != state.open.title:
        state = state.with_open(title=title)
        notices.append(public(events.RoundTitled(title=title)))
    if rules is not None and rules != (state.rules or at.settings.rules):  # S1
        state = state.but(rules=rules).with_open(rules=rules)
        notices.append(public(events.RulesChanged(rules=unless_none(rules))))
    questions = questions and tuple(_unless_asked_already(each, state) for each in questions)
    if questions is not None and questions != state.questions:  # S7
        faults.refuse(faults.of_questions(questions, at.settings.all_values), under="/questions")
        asking = state.but(questions=questions).with_open(questions=questions)
        state = _keeping_answers(state, asking)
        require_playable(at, state)
    if state.open.questions is not None and at.rules_version >= 3:
        state = state.but(asked_in=at.round)
    voided = (
        secret(events.AnswerVoided(player_id=player, reason="question"), player)
        for player in (*at.state.open.texts, *at.state.open.answers)
        if player not in (*state.open.texts, *state.open.answers)
    )
    return Move(state, [*notices, *voided, *news.of_questions(at.state, state)])


def require_playable(at: Round, state: SealedState, under: str = "") -> None:
    """Refuses a field that asks for more picks than these players can ever make."""
    if at.rules_version < 3:
        return
    for place, question in enumerate(state.questions):
        asked = [player for player in state.players if state.question_for(player) == place]
        seats = [play.seat_of(at, state, player) for player in asked]
        for index, field in enumerate(question.fields if seats else ()):
            if fault := field.fault_for(seats):
                raise Invalid({f"{under}/questions/{place}/fields/{index}/count": fault})


def _unless_asked_already(question: Question, state: SealedState) -> Question:
    """Returns the current question that looks the same in a form, or else `question` itself.

    A form shows 7 and "7" alike, so sending it back unchanged must not count as a new question.
    """
    filled = as_filled(question)
    return next((asked for asked in state.questions if as_filled(asked) == filled), question)


def _keeping_answers(before: SealedState, after: SealedState) -> SealedState:
    """Returns `after` without its texts, and without the answers to questions that changed."""
    kept = {
        player: given.but(question=after.question_for(player))
        for player, given in before.open.answers.items()
        if news.own_question(after, player) == before.questions[given.question].but(of=None)
    }
    return after.with_open(answers=kept, texts={})


def _update(at: Round, action: actions.Update) -> Move[SealedState]:
    move, table = updating.update(at, action)
    rechecked = {p: play.recheck(replace(at, state=move.state), p) for p in move.state.open.answers}
    void = [player for player, checked in rechecked.items() if checked.refusal]
    voided = changing.without_answers(move.state, void, "values")
    of_checks = (notice for checked in rechecked.values() for notice in checked.notices)
    move = Move(voided.state, [*move.notices, *voided.notices, *of_checks])
    for row in table.rows:
        if row.message:
            told = tell(move.state, HostMessage(to=(row.person,), text=row.message))
            move = Move(told.state, [*move.notices, *told.notices])
    return move


def judge(at: Round, given: SealedResult, *, unplayed: bool) -> Move[SealedState]:  # S5
    state = at.state
    winners, losers = play.seated(state, given.winners), play.seated(state, given.losers)
    if both := [player for player in winners if player in losers]:
        raise Refusal(Code.NOT_ALLOWED, f"{at.name(both[0])} cannot both win and lose.")
    garnets, prizes = {}, {}
    for player in play.seated(state, [*given.garnets, *given.prizes]):
        won = {asset: amount for asset, amount in given.prizes.get(player, {}).items() if amount}
        if amount := given.garnets.get(player, 0) + won.pop(GARNETS, 0):
            garnets[player] = amount
        if won:
            prizes[player] = won
    if sum(map(len, prizes.values())) > limits.MAX_PRIZES:
        too_many = f"A result can have {limits.MAX_PRIZES} prizes besides those in garnets."
        raise Refusal(Code.NOT_ALLOWED, too_many)
    if jurors := [player for player in (*winners, *garnets, *prizes) if player in state.jury]:  # L7
        raise Refusal(Code.NOT_ALLOWED, f"{at.name(jurors[0])} is a juror, and wins nothing.")
    verdict = SealedResult(winners=winners, losers=losers, garnets=garnets, prizes=prizes)
    judged = state.with_open(verdict=verdict, unplayed=unplayed)
    return Move(judged, closes_round=True, cause="host")
