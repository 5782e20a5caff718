"""Compares two states, and makes the notices that tell each viewer what changed (S7, S10)."""

from collections.abc import Iterator

from atua_engine.game import Notice, public, secret
from atua_engine.games.sealed_orders import events
from atua_engine.games.sealed_orders.questions import Question
from atua_engine.games.sealed_orders.state import SealedState
from atua_engine.model import PlayerId


def own_question(state: SealedState, player: PlayerId) -> Question | None:
    """Returns a player's question without its `of`, which would show who else is asked."""
    place = state.question_for(player)
    return None if place is None else state.questions[place].but(of=None)


def public_questions(state: SealedState) -> tuple[Question, ...]:
    return tuple(question for question in state.questions if question.public)


def between(before: SealedState, after: SealedState, reason: events.Reason) -> list[Notice]:
    return [*of_values(before, after, reason), *of_questions(before, after)]


def of_values(before: SealedState, after: SealedState, reason: events.Reason) -> Iterator[Notice]:
    is_routine = reason == "close" and bool(before.turn)
    told = events.ValuesChanged(reason=reason, changes=(), is_routine=is_routine)
    changes = [
        events.ValueChange(player_id=player, name=name, before=old, after=new)
        for player in after.players
        for name, new in after.values_of(player).items()
        if (old := before.values_of(player)[name]) != new
    ]
    if shown := tuple(change for change in changes if change.name in after.public_values):
        # A file's news and the standings say this better.
        yield public(told.but(changes=shown, is_routine=told.is_routine or reason == "file"))
    for player in after.players:
        if own := tuple(c for c in changes if c.player_id == player and c not in shown):
            yield secret(told.but(changes=own), player)


def of_questions(before: SealedState, after: SealedState) -> Iterator[Notice]:
    if public_questions(before) != public_questions(after):
        yield public(events.QuestionsPublished(questions=public_questions(after)))
    if before.turn != after.turn:
        yield public(events.TurnChanged(turn=after.turn))
    for player in after.players:
        old, new = ((own_question(state, player), state.takes_texts) for state in (before, after))
        if new != old and after.turn in (None, player):
            yield of_own_question(after, player)


def of_own_question(state: SealedState, player: PlayerId) -> Notice:
    question = own_question(state, player)
    text = question.text if question else None
    told = events.QuestionAsked(player_id=player, text=text, takes_text=state.takes_texts)
    return secret(told, player)
