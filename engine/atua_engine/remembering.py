"""A cache of one result, for work that all viewers of the same state share."""

from collections.abc import Callable
from functools import wraps
from operator import is_
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def remember_last(pure: Callable[P, T]) -> Callable[P, T]:
    """Caches a function's last result, for as long as the same objects are passed by position.

    Arguments are compared by identity, which is cheap, and safe because models are frozen. The
    result is shared, so callers must not change it.
    """
    last: tuple[tuple[object, ...], T] | None = None

    @wraps(pure)
    def remembering(*arguments: P.args, **options: P.kwargs) -> T:
        nonlocal last
        assert not options
        known = last
        if known is None or not all(map(is_, arguments, known[0])):
            known = last = arguments, pure(*arguments, **options)
        return known[1]

    return remembering
