"""What every kind of field has, and the methods that a kind overrides."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, ConfigDict, Field, StrictBool

from atua_engine.game import (
    Board,
    Chance,
    Faults,
    Name,
    Sentence,
    faults_below,
    fields,
    folded,
    listed,
)
from atua_engine.games.sealed_orders import limits
from atua_engine.games.sealed_orders.host_inputs import InForm, lines_in_form
from atua_engine.games.sealed_orders.values import (
    Amount,
    Group,
    Value,
    as_word,
    faults_of_value_name,
)
from atua_engine.model import (
    Input,
    Json,
    PlayerId,
    omitted_when_empty,
    omitted_when_false,
    omitted_when_none,
)

# These are the positions in the host's form. A kind's own attributes come first, at 0.
NAMING, REFINING, LAST = -1, 1, 2
SILENT_GET = "The silent get"
DEFAULT = "The answer of a silent player, if it is legal for them."


def as_lines(typed: Any) -> Any:
    """Splits the one text in which a form sends a list, with an item on each line."""
    return [line for line in typed.splitlines() if line.strip()] if type(typed) is str else typed


Options = Annotated[
    tuple[Annotated[Sentence, BeforeValidator(as_word)], ...],
    Field(min_length=1, max_length=limits.MAX_OPTIONS),
    BeforeValidator(as_lines),
]


def _condition_from_form(typed: Any) -> Any:
    """Converts a typed `when`, such as the line "move = Swap", to {"move": ["Swap"]}."""
    if isinstance(typed, dict):
        return {k: v if isinstance(v, list | tuple) else [v] for k, v in typed.items()}
    if not isinstance(typed, str):
        return typed
    condition: dict[str, list[str]] = {}
    for name, sign, answer in (line.partition("=") for line in as_lines(typed)):
        if not sign:
            raise ValueError("must have a field's name and an answer on each line, as move = Swap")
        condition.setdefault(name.strip(), []).append(answer)
    return condition


def _condition_as_filled(condition: fields.Condition) -> str:
    return "\n".join(f"{name} = {each}" for name, wanted in condition.items() for each in wanted)


_Answers = Annotated[
    tuple[Annotated[StrictBool | Sentence, BeforeValidator(as_word)], ...],
    Field(min_length=1, max_length=limits.MAX_OPTIONS),
]
_WHEN = replace(
    lines_in_form("Ask it only after this choice", "move = Swap", LAST),
    as_filled=_condition_as_filled,
)


@dataclass(frozen=True)
class Seat:
    """Everything that decides what one player can answer."""

    me: PlayerId | None
    names: Mapping[PlayerId, str]
    values: Mapping[str, Amount]
    """What this player has of each value."""
    declared: Mapping[str, Value]
    """The values as the match's settings declare them."""
    players_in: Callable[[Group], Sequence[PlayerId]]
    longest_text: int
    """The most characters that the player may write in one text."""
    unstated_length: int = limits.MAX_TEXT
    """The length of a text field that has no `max_length`."""
    boards: Mapping[str, Board] = field(default_factory=dict)
    """The boards that this player is shown, by their folded names."""
    look_up: Callable[[str], str] = str
    """Turns another id of a player, such as a member's id, into their id in the match."""
    is_rechecking: bool = False
    """Whether an answer is being checked again. The player may have gained something since."""


class QuestionField(Input):
    """One thing that a question asks for.

    A kind needs `kind`, `title_in_form`, `form`, and a `default` whose `InForm` annotation says how
    the host enters it. The rest is optional.
    """

    model_config = ConfigDict(serialize_by_alias=True)

    title_in_form: ClassVar[str]
    """What the host's form calls this kind."""

    name: Annotated[Name, InForm("Its column's name", example="vote", position=NAMING)]
    label: Annotated[
        Sentence | None, InForm("What the player reads", example="Your vote", position=NAMING)
    ] = omitted_when_none("What the player reads. It defaults to the name.")
    optional: Annotated[bool, InForm("A player can leave it out", position=LAST)] = (
        omitted_when_false("A player can leave it out.", strict=True)
    )
    when: Annotated[dict[Name, _Answers], BeforeValidator(_condition_from_form), _WHEN] = (
        omitted_when_empty(
            {}, description="It is asked only if earlier choices have these answers."
        )
    )
    default: Any = omitted_when_none(DEFAULT)

    @property
    def title(self) -> str:
        return self.label or self.name

    @property
    def value_used(self) -> str | None:
        """The name of the player's value that limits the answer, which a host writes as `from`."""
        return None

    @property
    def board_used(self) -> str | None:
        """The folded name of the shown board on which the answer is picked."""
        return None

    @property
    def can_be_a_condition(self) -> bool:
        """Whether a later field's `when` can name this one."""
        return False

    @property
    def is_spent(self) -> bool:
        """Whether the close takes the answer off `value_used`."""
        return False

    @property
    def is_drawn(self) -> bool:
        """Whether a silent player gets a random answer."""
        return False

    @property
    def names_players(self) -> bool:
        """Whether the answer holds players' ids, which are shown as names."""
        return False

    @property
    def varies_with_values(self) -> bool:
        """Whether a change of somebody's values can change what a player may answer."""
        return self.value_used is not None

    # Checking what the host wrote

    def faults(self, values: Mapping[str, Value]) -> Faults:
        """Yields each fault that keeps this field from working in a match with these values."""
        return iter(())

    def as_condition(self, wanted: str | bool) -> str | bool | None:
        """Returns the answer that a `when` means, or None if this field has no such answer."""
        return wanted

    # Asking a player

    def form(self, seat: Seat) -> fields.Field | None:
        """Returns the field that this player fills in, or None if no answer is legal for them.

        The same field then checks their answer.
        """
        raise NotImplementedError

    def tidied(self, typed: Any, form: Any, seat: Seat) -> Any:
        """Corrects the case or spacing of an answer. `form` refuses whatever is still wrong."""
        return typed

    def drawn(self, form: Any, chance: Chance) -> Any:
        """Draws a random legal answer. Stored matches are replayed, so never change the draw."""
        raise NotImplementedError

    def cost(self, answer: Any) -> Amount:
        """Returns how much of `value_used` an answer needs."""
        raise NotImplementedError

    # Showing the answers

    def totals(self, answers: Iterable[Any]) -> Counter[str] | None:
        """Counts how often each answer was given, or returns None if this kind has no totals."""
        return Counter(map(str, answers))

    def places(self, answers: Iterable[Any], seats: Sequence[Seat]) -> dict[str, list[int]] | None:
        """Counts how often each option came first, second and so on, if the field is a ranking."""
        return None

    def cells(self, answer: Any, names: Mapping[PlayerId, str]) -> Json:
        """Returns an answer's cells in `round.csv`, keyed by the suffix of each column's header.

        The keys must not depend on the answer, which is None for a player who gave none.
        """
        return {"": answer}

    def fault_for(self, seats: Sequence[Seat]) -> str | None:
        """Returns an error message if these players can never make as many picks as it needs."""
        return None

    def is_left_blank(self, typed: Any) -> bool:
        """Returns whether this is what a form sends for an optional field that was not touched."""
        return isinstance(typed, str) and not typed.strip()

    @classmethod
    def in_words(cls, answer: Any, option_in_words: Callable[[Any], str]) -> str:
        """Returns an answer in words. Handles a text, a number, a list and a dictionary."""
        if isinstance(answer, dict):
            shares = [f"{n:,} for {option_in_words(key)}" for key, n in answer.items() if n]
            return listed(shares) if shares else "nothing"
        if isinstance(answer, list):
            return ", ".join(map(option_in_words, answer)) or "nothing"
        return f"{answer:,}" if isinstance(answer, int) else option_in_words(answer)


class DrawableField(QuestionField):
    """A field whose default can be a random answer."""

    default_random: Annotated[bool, InForm("The silent get a random answer", position=LAST)] = (
        omitted_when_false("A silent player's answer is drawn.", strict=True)
    )

    @property
    def is_drawn(self) -> bool:
        return self.default_random

    def faults(self, values: Mapping[str, Value]) -> Faults:
        if self.default is not None and self.default_random:
            yield ("default_random",), "must be left out, since there is a `default`"


def source_field() -> Any:
    return omitted_when_none("The name of the player's value that limits the answer.", alias="from")


class PayableField(DrawableField):
    """A field whose answer can be limited by one of the player's values, and can spend it."""

    uses_cards: ClassVar[bool] = False

    source: Name | None = source_field()
    spends: Annotated[bool, InForm("The close takes it from them", position=REFINING)] = (
        omitted_when_false("The close takes the answer off that value.", strict=True)
    )

    @property
    def value_used(self) -> str | None:
        return self.source

    @property
    def is_spent(self) -> bool:
        return self.spends

    def faults(self, values: Mapping[str, Value]) -> Faults:
        if self.source:
            faults = faults_of_value_name(self.source, values, cards=self.uses_cards)
            yield from faults_below("from", faults)
        elif self.spends:
            yield ("spends",), "needs `from`, to say what it spends"
        yield from super().faults(values)


def faults_of_options(options: Sequence[str] | None) -> Faults:
    if options and len(set(map(folded, options))) < len(options):
        yield ("options",), "must differ from each other in more than case"


def option_meant(typed: Any, options: Sequence[Any], clean: Callable[[str], str] = str) -> Any:
    """Returns the option that differs from `typed` only in case and spacing, or else `typed`."""
    if not isinstance(typed := as_word(typed), str) or typed in options or len(typed) > 1000:
        return typed
    word = folded(clean(typed.strip()))
    return next((option for option in options if folded(option) == word), typed)
