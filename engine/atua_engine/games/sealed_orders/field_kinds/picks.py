"""The fields in which a player picks among options: a choice and a player."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import Field, StrictBool, StrictInt, model_validator

from atua_engine.game import Chance, Faults, Name, PlayerRef, faults_below, fields, folded
from atua_engine.games.sealed_orders import host_inputs, limits
from atua_engine.games.sealed_orders.field_kinds.base import (
    DEFAULT,
    LAST,
    REFINING,
    SILENT_GET,
    DrawableField,
    Options,
    PayableField,
    Seat,
    as_lines,
    faults_of_options,
    option_meant,
    source_field,
)
from atua_engine.games.sealed_orders.host_inputs import InForm, group_in_form, lines_in_form
from atua_engine.games.sealed_orders.values import Amount, Group, Value, faults_of_group, holds
from atua_engine.model import Json, PlayerId, omitted_when_false, omitted_when_none

Count = Annotated[
    tuple[Annotated[StrictInt, Field(ge=0, le=limits.MAX_OPTIONS)], ...],
    Field(min_length=2, max_length=2),
]

_ORDER_COUNTS = "The order counts, so pick your first choice first."
_COUNT = InForm(
    "For several picks, the least and the most",
    lambda title, _: fields.ListOf(title, fields.Number("Picks", 0, limits.MAX_OPTIONS), 2, 2),
    list,
    position=REFINING,
)
# This is a choice because a checkbox always sends true or false, and `ranked` can also be unset.
_RANKED = InForm(
    "The order of several picks",
    lambda title, _: fields.Choice(title, [(True, "Matters"), (False, "Does not matter")]),
    position=REFINING,
)


class PickField(DrawableField):
    """A field whose answer is one option, or with `count` a list of different options."""

    count: Annotated[Count | None, _COUNT] = omitted_when_none(
        "`[least, most]`. The answer is then a list of different picks, in order."
    )
    ranked: Annotated[StrictBool | None, _RANKED] = omitted_when_none(
        "With `count`: the order matters, so the close gives `places` and no `totals`."
        " That is the default where everything must be picked."
    )

    @model_validator(mode="before")
    @classmethod
    def _default_from_form(cls, given: Any) -> Any:
        """Converts a form's default to one pick or to a list of picks, as `count` requires."""
        if not isinstance(given, dict) or given.get("default") is None:
            return given
        default = given["default"]
        if given.get("count") is not None:
            default = [] if default == "-" else as_lines(default)
        elif isinstance(default, list) and len(default) <= 1:
            default = default[0] if default else None
        return given | {"default": default}

    def single_pick(self, seat: Seat) -> fields.Choice:
        """Returns the form's field for one pick, with the options that this player has."""
        raise NotImplementedError

    def most_options(self, players: int) -> int:
        """Returns the most options that anybody can have, in a match of this many players."""
        raise NotImplementedError

    def known_options(self, seat: Seat) -> int:
        """Returns how many options this player has, judging only by what is public."""
        return len(self.single_pick(seat).options)

    def cleaned(self, pick: str, seat: Seat) -> str:
        """Prepares a typed pick for comparing it with the options."""
        return pick

    def faults(self, values: Mapping[str, Value]) -> Faults:
        yield from super().faults(values)
        if self.count is None:
            if self.ranked:
                yield ("ranked",), "needs `count`, since a single pick has no order"
        elif self.count[0] > self.count[1] or self.count[1] == 0:
            yield ("count",), "must be the least and then the most picks, and allow at least one"
        elif self.count[0] > (available := self.most_options(limits.MAX_PLAYERS)):
            yield ("count",), f"must ask for no more than the {available} that can be picked"

    def form(self, seat: Seat) -> fields.Field | None:
        pick, (least, most) = self.single_pick(seat), self.count or (1, 1)
        if len(pick.options) < max(least, 1):
            return None
        if self.count is None:
            return pick
        order = _ORDER_COUNTS if self._is_ranked([seat]) else None
        most = min(most, len(pick.options))
        return fields.ListOf(self.title, pick, least, most, distinct=True, description=order)

    def tidied(self, typed: Any, form: Any, seat: Seat) -> Any:
        if isinstance(form, fields.Choice):
            options = [option for option, _ in form.options]
            return option_meant(typed, options, lambda pick: self.cleaned(pick, seat))
        if isinstance(typed, list) and len(typed) <= form.most:
            return [self.tidied(pick, form.item, seat) for pick in typed]
        return typed

    def drawn(self, form: Any, chance: Chance) -> Any:
        if isinstance(form, fields.Choice):
            return chance.choice(form.options)[0]
        count = chance.randrange(form.least, form.most + 1)
        return [option for option, _ in chance.sample(form.item.options, count)]

    def totals(self, answers: Iterable[Any]) -> Counter[str]:
        return Counter(pick for answer in answers for pick in self._as_list(answer))

    def places(self, answers: Iterable[Any], seats: Sequence[Seat]) -> dict[str, list[int]] | None:
        if not self._is_ranked(seats):
            return None
        places: dict[str, list[int]] = {}
        for ranking in answers:
            for place, pick in enumerate(ranking):
                places.setdefault(pick, [0] * self._most_picks(len(seats[0].names)))[place] += 1
        return places

    def cells(self, answer: Any, names: Mapping[PlayerId, str]) -> Json:
        picks = [] if answer is None else self._as_list(answer)
        shown = {n: names[pick] if self.names_players else pick for n, pick in enumerate(picks)}
        if self.count is None:
            return {"": shown.get(0)}
        return {f" {n + 1}": shown.get(n) for n in range(self._most_picks(len(names)))}

    def _as_list(self, answer: Any) -> list[Any]:
        return [answer] if self.count is None else list(answer)

    def _most_picks(self, players: int) -> int:
        return min((self.count or (1, 1))[1], self.most_options(players))

    def _is_ranked(self, seats: Sequence[Seat]) -> bool:
        if self.count is None or self.ranked is not None:
            return bool(self.ranked)
        least = self.count[0]
        return least > 1 and all(self.known_options(seat) == least for seat in seats)


class ChoiceField(PickField, PayableField):
    """One of the `options`, or of the player's cards, or with both one of those that they hold."""

    title_in_form = "A choice"
    uses_cards = True

    kind: Literal["choice"]
    options: Annotated[Options | None, lines_in_form("Options, one on each line", "Red\nBlue")] = (
        omitted_when_none()
    )
    source: Annotated[
        Name | None, InForm("Or the player's cards in", host_inputs.card_value, position=REFINING)
    ] = source_field()
    default: Annotated[Any, lines_in_form(SILENT_GET, "Red", LAST)] = omitted_when_none(DEFAULT)

    def faults(self, values: Mapping[str, Value]) -> Faults:
        yield from faults_of_options(self.options)
        if self.options is None and self.source is None:
            yield ("options",), "must be given, or else `from`"
        yield from super().faults(values)

    @property
    def can_be_a_condition(self) -> bool:
        return self.count is None

    def as_condition(self, wanted: str | bool) -> str | None:
        meant = option_meant(str(wanted), self.options or ())
        return meant if not self.options or meant in self.options else None

    def single_pick(self, seat: Seat) -> fields.Choice:
        hand = seat.values.get(self.source or "")
        options = self.options or _different_cards(hand)
        if self.options and self.source:
            options = [option for option in options if holds(hand, option)]
        return fields.Choice(self.title, zip(options, options, strict=True))

    def most_options(self, players: int) -> int:
        return len(self.options) if self.options else limits.CARDS_IN_A_VALUE

    def known_options(self, seat: Seat) -> int:
        # A hand may be secret, but the one that everybody starts with is in the settings.
        declared = seat.declared.get(self.source or "")
        return len(self.options or _different_cards(declared.start if declared else None))

    def fault_for(self, seats: Sequence[Seat]) -> str | None:
        least = self.count[0] if self.count else 0
        hands = [seat.values.get(self.source or "") for seat in seats]
        # A hand that is merely too small may yet be dealt to.
        is_dealt = all(isinstance(hand, tuple) and len(hand) >= least for hand in hands)
        if is_dealt and least > 1 and all(len(_different_cards(hand)) < least for hand in hands):
            return f"must ask for fewer, since picks differ and nobody has {least} different cards"
        return None

    def cost(self, answer: Any) -> Amount:
        return tuple(self._as_list(answer))


def _different_cards(hand: Amount | None) -> list[str]:
    """Returns each card of a hand once. Replays draw defaults in this order, so never change it."""
    cards = {folded(card): card for card in reversed(hand)} if isinstance(hand, tuple) else {}
    return [*reversed(cards.values())]


class PlayerField(PickField):
    """One of the players."""

    title_in_form = "A player"

    kind: Literal["player"]
    default: Annotated[
        PlayerRef | list[PlayerRef] | None,
        InForm(
            SILENT_GET,
            host_inputs.players,
            lambda default: [default] if isinstance(default, str) else default,
            position=LAST,
        ),
    ] = omitted_when_none(DEFAULT)
    among: Annotated[Group | None, group_in_form("Among whom, if not anybody")] = omitted_when_none(
        "Without it, anybody can be picked."
    )
    oneself: Annotated[bool, InForm("A player can pick themselves")] = omitted_when_false(
        "A player can pick themselves.", alias="self", strict=True
    )

    @property
    def names_players(self) -> bool:
        return True

    @property
    def varies_with_values(self) -> bool:
        return True

    def faults(self, values: Mapping[str, Value]) -> Faults:
        yield from faults_below("among", faults_of_group(self.among, values, is_shown=True))
        yield from super().faults(values)

    def single_pick(self, seat: Seat) -> fields.Choice:
        among = seat.players_in(self.among) if self.among else seat.names
        players = (player for player in among if self.oneself or player != seat.me)
        return fields.Choice(self.title, ((player, seat.names[player]) for player in players))

    def fault_for(self, seats: Sequence[Seat]) -> str | None:
        if not self.count or isinstance(self.among, dict):  # Others may come to hold that card.
            return None
        most = max(len(self.single_pick(seat).options) for seat in seats)
        too_many = f"must ask for no more than the {most} that anybody can pick in this match"
        return too_many if self.count[0] > most else None

    def most_options(self, players: int) -> int:
        return len(set(self.among)) if isinstance(self.among, tuple) else players

    def cleaned(self, pick: str, seat: Seat) -> str:
        return seat.look_up(pick)
