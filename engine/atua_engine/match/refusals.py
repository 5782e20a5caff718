"""Ending each refusal with what did not happen."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from atua_engine.errors import Refusal
from atua_engine.match.state import Match

P = ParamSpec("P")
T = TypeVar("T")


def or_else(
    consequence: str,
) -> Callable[[Callable[Concatenate[Match, P], T]], Callable[Concatenate[Match, P], T]]:
    """In `consequence`, {round} is the game's word for a round."""

    def decorate(rule: Callable[Concatenate[Match, P], T]) -> Callable[Concatenate[Match, P], T]:
        @wraps(rule)
        def worded(match: Match, /, *arguments: P.args, **options: P.kwargs) -> T:
            try:
                return rule(match, *arguments, **options)
            except Refusal as refusal:
                refusal.so(consequence.format(round=match.rules.words.round_name))
                raise

        return worded

    return decorate
