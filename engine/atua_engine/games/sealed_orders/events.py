"""What this game tells, and to whom."""

from typing import Literal

from pydantic import Field

from atua_engine.game import EventData
from atua_engine.games.sealed_orders.questions import Question
from atua_engine.games.sealed_orders.state import SealedText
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

Reason = Literal["close", "deal", "gift", "update", "reopening"]
# This maps each field to each option that was chosen, and to how often or how much.
Totals = dict[str, dict[str, int]]
# This maps each ranked field to each option that was chosen, and to how often it came first,
# second and so on.
Places = dict[str, dict[str, list[int]]]
_PLACES = "For each ranked field: how often each option came first, second and so on."


class Label(Model):
    """What is needed to put one field's answers into words."""

    name: str
    label: str
    kind: str | None = omitted_when_none("The field's kind. Events from before 0.4 lack it.")
    of_players: bool = omitted_when_false("Its answers name players.")


def labels(question: Question) -> tuple[Label, ...]:
    return tuple(
        Label(name=field.name, label=field.title, kind=field.kind, of_players=field.names_players)
        for field in question.fields
    )


class TextSubmitted(EventData):
    """A player's text now stands. They and the host see this."""

    type = "text_submitted"
    player_id: PlayerId
    text: str
    entered_by: Proxy | None


class AnswerSubmitted(EventData):
    """A player's answer now stands. They and the host see this."""

    type = "answer_submitted"
    player_id: PlayerId
    fields: tuple[Label, ...]
    answers: Json
    entered_by: Proxy | None


class AnswerVoided(EventData):
    """What a player had handed in no longer counts. They and the host see this."""

    type = "answer_voided"
    player_id: PlayerId
    reason: Literal["question", "values"]


class DefaultsGiven(EventData):
    """A silent player has been given these answers. They and the host see this."""

    type = "defaults_given"
    player_id: PlayerId
    fields: tuple[Label, ...]
    answers: Json


class TextsOpened(EventData):
    """These are a round's texts. The host sees this at its close, and all after a reveal."""

    type = "texts_opened"
    texts: dict[PlayerId, SealedText]
    silent: tuple[PlayerId, ...]


class OpenedQuestion(Model):
    text: str
    fields: tuple[Label, ...]
    asked: tuple[PlayerId, ...]
    totals: Totals
    places: Places = omitted_when_empty({}, description=_PLACES)


class AnswersOpened(EventData):
    """These are a round's answers. The host sees this at its close, and all after a reveal."""

    type = "answers_opened"
    answers: dict[PlayerId, Json] = Field(description="It has the defaults of the silent too.")
    silent: tuple[PlayerId, ...]
    totals: Totals = Field(description="Fields of one name count together, in any question.")
    places: Places = omitted_when_empty({}, description=_PLACES)
    questions: tuple[OpenedQuestion, ...]


class AnswersShown(EventData):
    """A question `shows` this. Everybody sees it, or else those whom the question asked."""

    type = "answers_shown"
    text: str
    fields: tuple[Label, ...]
    totals: Totals
    places: Places = omitted_when_empty({}, description=_PLACES)
    answers: dict[PlayerId, Json] | None = omitted_when_none("They are here if it shows `answers`.")


class QuestionAsked(EventData):
    """A player is asked another question, or none. They and the host see this."""

    type = "question_asked"
    player_id: PlayerId
    text: str | None
    takes_text: bool = omitted_when_false("There are no questions, so the round takes a free text.")


class QuestionsPublished(EventData):
    """These are now the public questions. Everybody sees this."""

    type = "questions_published"
    questions: tuple[Question, ...]


class RulesChanged(EventData):
    """The host's rules have changed. Everybody sees this."""

    type = "rules_changed"
    rules: str | None


class CardsDealt(EventData):
    """A deal was made. Everybody sees this."""

    type = "cards_dealt"
    value: str


class ValueChange(Model):
    player_id: PlayerId
    name: str
    before: Amount
    after: Amount


class ValuesChanged(EventData):
    """Values have changed. Everybody sees the public ones, and each player their own others."""

    type = "values_changed"
    reason: Reason
    changes: tuple[ValueChange, ...]


class HostTold(EventData):
    """The host has a message. Everybody sees this, or else those in `to` and the host.

    Unless it was sent `together`, each recipient has an event of their own.
    """

    type = "host_told"
    to: tuple[PlayerId, ...] | None
    text: str


OTHER_THAN_EXPLANATIONS = (
    *(TextSubmitted, AnswerSubmitted, AnswerVoided, DefaultsGiven, AnswersShown, HostTold),
    *(QuestionAsked, QuestionsPublished, RulesChanged, CardsDealt, ValuesChanged),
)
