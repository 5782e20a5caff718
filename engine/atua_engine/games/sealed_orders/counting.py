"""Counts a round's answers: the totals of each field, or the places if it is a ranking."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from atua_engine.games.sealed_orders.events import Places, Totals
from atua_engine.games.sealed_orders.field_kinds import Seat
from atua_engine.games.sealed_orders.questions import Question
from atua_engine.model import Json


class Counts(NamedTuple):
    totals: Totals
    places: Places


def of_question(question: Question, given: Sequence[Json], seats: Sequence[Seat]) -> Counts:
    """Counts the answers of the players in `seats`.

    The options are sorted by their counts alone, so that the order shows nobody's answer.
    """
    counts = Counts({}, {})
    for field in question.fields:
        answers = [each[field.name] for each in given if field.name in each]
        if (places := field.places(answers, seats)) is not None:
            best_first = sorted(places, key=lambda o: ([-n for n in places[o]], len(o), o))
            counts.places[field.name] = {option: places[option] for option in best_first}
        elif (totals := field.totals(answers)) is not None:
            most_first = sorted(+totals, key=lambda o: (-totals[o], len(o), o))
            counts.totals[field.name] = {option: totals[option] for option in most_first}
    return counts


def together(of_questions: Iterable[Counts]) -> Counts:
    """Adds up the counts of the fields that have the same name in several questions."""
    sums = Counts({}, {})
    for counts in of_questions:
        for name, totals in counts.totals.items():
            sums.totals[name] = dict(Counter(sums.totals.get(name)) + Counter(totals))
        for name, places in counts.places.items():
            so_far = sums.places.setdefault(name, {})
            for option, times in places.items():
                pairs = zip_longest(so_far.get(option, ()), times, fillvalue=0)
                so_far[option] = [before + more for before, more in pairs]
    return sums
