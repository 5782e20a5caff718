"""What one viewer sees: their own question, answer and values, and whatever is public."""

from atua_engine.games.sealed_orders import news
from atua_engine.games.sealed_orders.questions import Label, Question
from atua_engine.games.sealed_orders.state import EarlierAnswer, SealedState, SealedText, Shown
from atua_engine.games.sealed_orders.values import Amount
from atua_engine.model import (
    Json,
    Model,
    PlayerId,
    Proxy,
    omitted_when_empty,
    omitted_when_false,
    omitted_when_none,
)


class StandingAnswer(Model):
    fields: tuple[Label, ...]
    answers: Json
    entered_by: Proxy | None
    to_earlier_question: bool = omitted_when_false(
        "A new card has since brought its player another question."
    )


class SealedView(Model):
    your_text: SealedText | None
    texts: dict[PlayerId, SealedText] | None = omitted_when_none("This round's texts. Host only.")
    takes_answers: bool = omitted_when_false("The round has questions.")
    your_question: Question | None = omitted_when_none()
    questions: tuple[Question, ...] = omitted_when_empty(
        description="The public questions. The host sees all of them."
    )
    your_answer: StandingAnswer | None = omitted_when_none()
    answers: dict[PlayerId, StandingAnswer] = omitted_when_empty(
        {}, description="This round's answers. Host only."
    )
    values: dict[PlayerId, dict[str, Amount]] = omitted_when_empty(
        {}, description="Each player's values, as far as you may see them."
    )
    shown: tuple[Shown, ...] = omitted_when_empty(
        description="What the host shows you. During play the host sees all of it."
    )
    your_earlier_answers: tuple[EarlierAnswer, ...] = omitted_when_empty(
        description="Your answers in the latest rounds that have closed, the newest first."
    )
    turn: PlayerId | None = omitted_when_none("Whose turn it is.")
    talk: str | None = omitted_when_none("What a game file says of a round that asks nobody.")
    is_hosts_turn: bool = omitted_when_false("A game file waits for the host.")
    host_question: Question | None = omitted_when_none("What it asks the host. Host only.")


def view(state: SealedState, me: PlayerId | None, *, secrets: bool, over: bool) -> SealedView:
    def standing(player: PlayerId) -> StandingAnswer:
        given = state.open.answers[player]
        fields = state.questions[given.question].labels
        return StandingAnswer(
            fields=fields,
            answers=given.answers,
            entered_by=given.entered_by,
            to_earlier_question=given.question != state.question_for(player),
        )

    def values_of(player: PlayerId) -> dict[str, Amount]:
        sees_all, held = secrets or player == me, state.values_of(player)
        return {name: held[name] for name in held if sees_all or name in state.public_values}

    texts, answered = state.open.texts, state.open.answers
    questions = state.questions if secrets else news.public_questions(state)
    file = None if over else state.file
    is_open = not over and not state.has_failed
    has_values = bool(state.values_of(state.players[0]))
    return SealedView(
        your_text=texts.get(me) if me else None,
        texts=texts if secrets else None,
        takes_answers=not state.takes_texts and (bool(me) or secrets),
        your_question=news.own_question(state, me) if me and is_open else None,
        questions=() if over else questions,
        your_answer=standing(me) if me and me in answered else None,
        answers={player: standing(player) for player in answered} if secrets else {},
        values={player: values_of(player) for player in state.players} if has_values else {},
        # A reveal gives everybody the secrets, but not what was shown in confidence (S6).
        shown=state.shown if secrets and not over else tuple(state.shown_to(me)),
        your_earlier_answers=state.earlier_answers.get(me, ()) if me else (),
        turn=None if over else state.turn,
        talk=file.talk if file else None,
        is_hosts_turn=bool(file and file.host_question),
        host_question=file.host_question if file and secrets else None,
    )
