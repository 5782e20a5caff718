"""What players do while a round is open: hand in a text or an answer."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from atua_engine.game import Code, Invalid, Move, Offer, Refusal, secret
from atua_engine.game.placeholders import count_placeholders, with_names, without_placeholders
from atua_engine.games.sealed_orders import answers, events, limits
from atua_engine.games.sealed_orders.actions import Submit, SubmitOffer
from atua_engine.games.sealed_orders.field_kinds import Seat
from atua_engine.games.sealed_orders.state import Round, SealedAnswer, SealedState, SealedText
from atua_engine.model import Json, PlayerId, Proxy

T = TypeVar("T")
LOOKING_INTO_IT = "The round is closing, and the host is looking into it."


def awaited(state: SealedState) -> list[PlayerId]:
    if state.takes_texts:
        return [player for player in state.written if player not in state.open.texts]
    asked = (player for player in state.written if state.question_for(player) is not None)
    return [player for player in asked if player not in state.open.answers]


def longest_text(state: SealedState, player: PlayerId | None) -> int:
    if player is None:
        return limits.MAX_TEXT
    left = limits.TEXT_IN_A_MATCH // len(state.written) - state.written[player]
    return min(limits.MAX_TEXT, max(left, limits.SHORT_TEXT))


def seat_of(at: Round, state: SealedState, player: PlayerId | None) -> Seat:
    """Returns the facts that limit a player's answers, or the host's if `player` is None."""
    return Seat(
        me=player,
        names={each: at.name(each) for each in state.written},
        values=state.values_of(player) if player else {},
        declared=at.settings.all_values,
        players_in=state.players_in,
        longest_text=longest_text(state, player),
        boards=state.boards_of(player),
        look_up=at.look_up,
    )


def offers(at: Round, player: PlayerId) -> list[Offer]:
    state = at.state
    offer = SubmitOffer(round=at.round, max_length=longest_text(state, player))
    if state.takes_texts:
        return [offer]
    place = state.question_for(player)
    if place is None or _bar_to_answering(at, player):
        return []
    schema = answers.form(state.questions[place], seat_of(at, state, player)).schema()
    standing = state.open.answers.get(player)
    if standing and standing.question == place:
        asked = schema["properties"]
        schema["default"] = {name: each for name, each in standing.answers.items() if name in asked}
        for name, each in schema["default"].items():
            asked[name]["default"] = each
    has_names = at.settings.facts and count_placeholders(json.dumps(schema, ensure_ascii=False))
    return [offer.but(answers=_with_names(schema, at) if has_names else schema)]


def _with_names(schema: Any, at: Round) -> Any:
    """Puts players' names into a schema's titles and descriptions, but not into its values."""
    if isinstance(schema, list):
        return [_with_names(each, at) for each in schema]
    if not isinstance(schema, dict):
        return schema
    words = {key: schema[key] for key in ("title", "description") if type(schema.get(key)) is str}
    inner = {key: _with_names(each, at) for key, each in schema.items() if key != "default"}
    return schema | inner | with_names(words, at.plain_names)


def submit(at: Round, player: PlayerId, action: Submit, by: Proxy | None) -> Move[SealedState]:
    state = at.state
    if state.takes_texts:
        if action.text is None:
            raise Invalid({"/text": "is required"})
        if action.answers is not None:
            raise Invalid({"/answers": "must be left out, since this round has no question"})
        text = SealedText(text=without_placeholders(action.text), entered_by=by)
        return hand_in_text(state, player, text)
    if bar := _bar_to_answering(at, player):
        raise Refusal(Code.NOT_ALLOWED, bar)
    if action.answers is None or action.text is not None:
        raise Invalid({"/answers": "must be given in place of `text`, since there is a question"})
    place = state.question_for(player) or 0
    question = state.questions[place]
    given = answers.checked(question, action.answers, seat_of(at, state, player))
    checked = by_the_file(at, player, place, given)
    if checked.refusal:
        return checked
    answer = SealedAnswer(question=place, answers=given, entered_by=by)
    told = events.AnswerSubmitted(
        player_id=player, fields=question.labels, answers=given, entered_by=by
    )
    state = state.with_open(answers=in_order(state, state.open.answers | {player: answer}))
    return Move(state, [secret(told, player), *checked.notices], closes_round=question.turns)


def by_the_file(at: Round, player: PlayerId | None, place: int, given: Json) -> Move[SealedState]:
    """Has the game file check an answer, if its question has a check."""
    if not at.state.check_of(place):
        return Move(at.state)
    from atua_engine.games.sealed_orders.game_files import checks

    return checks.on_handing_in(at, player, place, given)


def recheck(at: Round, player: PlayerId) -> Move[SealedState]:  # F6
    """Has the game file check a standing answer again, after a change of values."""
    given = at.state.open.answers.get(player)
    return by_the_file(at, player, given.question, given.answers) if given else Move(at.state)


def hand_in_text(state: SealedState, player: PlayerId, given: SealedText) -> Move[SealedState]:
    seated(state, [player])
    if len(given.text) > (longest := longest_text(state, player)):
        too_long = f"You have written so much that this text can have {longest} characters."
        raise Refusal(Code.NOT_ALLOWED, too_long)
    told = events.TextSubmitted(player_id=player, **dict(given))
    texts = in_order(state, {**state.open.texts, player: given})
    return Move(state.with_open(texts=texts), [secret(told, player)])


def stands(at: Round, state: SealedState, player: PlayerId, given: SealedAnswer) -> bool:  # S10
    """Returns whether a player still has all that their answer needs."""
    if given.question not in range(len(state.questions)):
        return False
    question = state.questions[given.question]
    try:
        seat = replace(seat_of(at, state, player), is_rechecking=True)
        answers.checked(question, given.answers, seat)
    except Invalid:
        return False
    return state.is_for(question, player)


def _bar_to_answering(at: Round, player: PlayerId) -> str | None:  # S7, S8
    place, standing = at.state.question_for(player), at.state.open.answers.get(player)
    if at.awaits_host:
        return "The host is judging the last round."
    if at.state.has_failed:
        return LOOKING_INTO_IT
    if place is None and at.state.turn:
        return f"It is {at.name(at.state.turn)}'s turn."
    if place is None:
        return "Nothing is asked of you in this round."
    if standing and standing.question == place and at.state.questions[place].final:
        return "Your answer is final."
    return None


def in_order(state: SealedState, by_player: Mapping[PlayerId, T]) -> dict[PlayerId, T]:
    """Returns `by_player` in the roster's order, so that nothing shows who acted first."""
    return {player: by_player[player] for player in state.written if player in by_player}


def seated(state: SealedState, players: Iterable[PlayerId]) -> tuple[PlayerId, ...]:
    """Returns these players once each, in the roster's order. Refuses an unknown player."""
    named = set(players)
    if named - state.written.keys():
        raise Refusal(Code.INVALID_TARGET, "There is no such player in this match.")
    return tuple(player for player in state.written if player in named)
