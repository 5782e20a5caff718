"""Chance after the opening. Every draw follows from a match's secret seed, so it can be checked.

Python promises the same results in every version only for `random()`, so the draws are made here,
from SHA-256.
"""

import hashlib
import json
from collections.abc import MutableSequence, Sequence
from itertools import count
from typing import TypeVar

T = TypeVar("T")
# A preview or a dry run draws from this, so that it says nothing of the real draws.
THROWAWAY_SEED = "throwaway"


class SeedUnknown(Exception):
    """A replay needs a random draw, but the export does not include the seed yet."""


def seed_hash(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


class Chance:
    """The draws for one purpose in one round. Its methods are those of Python's `random`."""

    def __init__(self, seed: str, round: int, purpose: str) -> None:
        self._numbers = (
            int.from_bytes(hashlib.sha256(json.dumps([seed, round, purpose, n]).encode()).digest())
            for n in count()
        )

    def random(self) -> float:
        return (next(self._numbers) >> (256 - 53)) / 2**53

    def choice(self, options: Sequence[T]) -> T:
        if not options:
            raise IndexError("there is nothing to choose from")
        return options[next(self._numbers) % len(options)]

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        return self.choice(range(start) if stop is None else range(start, stop, step))

    def sample(self, population: Sequence[T], k: int) -> list[T]:
        if not 0 <= k <= len(population):
            raise ValueError("the sample is larger than the population, or negative")
        # This is Fisher and Yates's shuffle, on places and only as far as it is needed.
        moved: dict[int, int] = {}
        drawn = []
        for first in range(k):
            place = self.randrange(first, len(population))
            drawn.append(population[moved.get(place, place)])
            moved[place] = moved.get(first, first)
        return drawn

    def shuffle(self, items: MutableSequence[T]) -> None:
        items[:] = self.sample(items, len(items))
