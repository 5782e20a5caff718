"""Calls a game's methods and adds the purse's behaviour, for live matches and replays alike."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from atua_engine.errors import Code, Refusal
from atua_engine.events import Notice
from atua_engine.game import Action, AnyGame, Closing, Move, Offer, Position, Verdict
from atua_engine.game.banking import purse_of
from atua_engine.game.purse import CorrectGarnets, TransferGarnets
from atua_engine.model import CloseCause, Input, Model, PlayerId, Proxy

At = Position[Input, Model]
T = TypeVar("T", Move[Model], Closing[Model], Verdict[Model])


def offers(rules: AnyGame, at: At, player: PlayerId) -> Sequence[Offer]:
    own = rules.offers(at, player)
    if rules.has_purse and rules.is_in(at.state, player):
        return [*own, *rules.banking.offers(at, player)]
    return own


def act(rules: AnyGame, at: At, player: PlayerId, action: Action, by: Proxy | None) -> Move[Model]:
    if not isinstance(action, TransferGarnets):
        return _telling_of_garnets(rules, at, rules.act(at, player, action, by))
    if not rules.is_in(at.state, player):
        raise Refusal(Code.NOT_ALLOWED, "You are out of the game.")
    return rules.banking.give(at, player, action, by)


def host_offers(rules: AnyGame, at: At) -> Sequence[str]:
    corrects = CorrectGarnets in rules.shapes.host_action
    return [*rules.hosting.offers(at), *(["correct_garnets"] if corrects else [])]


def act_as_host(rules: AnyGame, at: At, action: Action) -> Move[Model]:
    if isinstance(action, CorrectGarnets):
        return rules.banking.correct(at, action)
    return _telling_of_garnets(rules, at, rules.hosting.act(at, action))


def set_up(rules: AnyGame, at: At) -> Move[Model]:
    return _telling_of_garnets(rules, at, rules.set_up(at))


def close(rules: AnyGame, at: At, cause: CloseCause) -> Closing[Model]:
    closing = _telling_of_garnets(rules, at, rules.close(at, cause))
    if rules.has_purse:
        purse = purse_of(closing.state).but(gifts={})
        return replace(closing, state=closing.state.but(purse=purse))
    return closing


def judge(rules: AnyGame, at: At) -> Verdict[Model]:
    return _telling_of_garnets(rules, at, rules.judge(at))


def reopen(rules: AnyGame, before: At, since: Model) -> Move[Model]:
    move = rules.repairs.reopen(before, since)
    restored = rules.banking.changes(since, move.state, "reopening") if rules.has_purse else ()
    return replace(move, notices=[*move.notices, *restored])


def _telling_of_garnets(rules: AnyGame, at: At, done: T) -> T:
    if not rules.has_purse or rules.banking.gifts_only:
        return done
    changes: Iterable[Notice] = rules.banking.changes(at.state, done.state, "play")
    return replace(done, notices=[*done.notices, *changes])
