"""Ending each refusal with what did not happen."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from atua_engine.errors import Refusal
from atua_engine.match.state import Match

P = ParamSpec("P")
T = TypeVar("T")
Rule = Callable[Concatenate[Match, P], T]


def refusal_suffix(consequence: str) -> Callable[[Rule[P, T]], Rule[P, T]]:
    """Decorates a rule to end its refusals with ", so <consequence>."

    In `consequence`, `{round}` stands for the game's word for a round.
    """

    def decorate(rule: Rule[P, T]) -> Rule[P, T]:
        @wraps(rule)
        def worded(match: Match, /, *arguments: P.args, **options: P.kwargs) -> T:
            try:
                return rule(match, *arguments, **options)
            except Refusal as refusal:
                refusal.so(consequence.format(round=match.rules.words.round_name))
                raise

        return worded

    return decorate
