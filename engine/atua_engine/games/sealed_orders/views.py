"""What one viewer sees: their own question, answer and values, and whatever is public."""

from atua_engine.games.sealed_orders import events, news
from atua_engine.games.sealed_orders.questions import Question
from atua_engine.games.sealed_orders.state import SealedState, SealedText
from atua_engine.games.sealed_orders.values import Amount
from atua_engine.model import Json, Model, PlayerId, Proxy, omitted_when_empty, omitted_when_none


class StandingAnswer(Model):
    fields: tuple[events.Label, ...]
    answers: Json
    entered_by: Proxy | None
    to_earlier_question: bool = omitted_when_empty(
        False, description="A new card has since brought its player another question."
    )


class SealedView(Model):
    your_text: SealedText | None
    texts: dict[PlayerId, SealedText] | None = omitted_when_none("This round's texts. Host only.")
    takes_answers: bool = omitted_when_empty(False, description="The round has questions.")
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


def view(state: SealedState, me: PlayerId | None, *, secrets: bool, over: bool) -> SealedView:
    def standing(player: PlayerId) -> StandingAnswer:
        given = state.open.answers[player]
        fields = events.labels(state.questions[given.question])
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
    has_values = bool(state.values_of(state.players[0]))
    return SealedView(
        your_text=texts.get(me) if me else None,
        texts=texts if secrets else None,
        takes_answers=bool(state.questions) and (bool(me) or secrets),
        your_question=news.own_question(state, me) if me and not over else None,
        questions=() if over else questions,
        your_answer=standing(me) if me and me in answered else None,
        answers={player: standing(player) for player in answered} if secrets else {},
        values={player: values_of(player) for player in state.players} if has_values else {},
    )
