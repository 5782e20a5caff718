"""Working out once what many viewers of one moment have in common."""

from collections.abc import Callable
from functools import wraps
from operator import is_
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def remember_last(pure: Callable[P, T]) -> Callable[P, T]:
    """Returns the last result again while the very same objects are passed, by position.

    Models are frozen, so the same object has the same content, and comparing it costs nothing. The
    result is shared, so nobody may change it.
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
