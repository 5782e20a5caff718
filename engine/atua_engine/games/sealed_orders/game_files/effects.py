"""What a call of a game file wants done. It is checked as a stranger's request would be."""

from typing import Annotated, Any, Literal

from pydantic import Field, StrictFloat, StrictInt, TypeAdapter

from atua_engine.game import Figure, Invalid, Message, Name, PlayerRef, Sentence, validated
from atua_engine.game.sandbox import FileFailure
from atua_engine.games.sealed_orders.actions import Players, Prize, Won
from atua_engine.games.sealed_orders.questions import Question
from atua_engine.model import Input, Json, PlayerId

TAMPERED = "The file has changed something of Atua's own."
Identifier = Annotated[str, Field(max_length=100)]
# A host's words for the parts of a field, and a file's.
_AS_A_FILE_WRITES_IT = {"min": "least", "max": "most", "from": "within", "default_random": "RANDOM"}
_NOT_IN_A_FILE = ("question", "figures", "figure", "[key]")


class Effect(Input):
    line: StrictInt


class Ask(Effect):
    do: Literal["ask"]
    how: Literal["public", "private", "turn", "host"]
    question: Question | None
    """It is None if the file's list of those to ask was empty."""
    options: dict[str, list[Any]]
    """Each field's options as the file gave them, such as 7 for "7"."""
    check: Identifier | None


class Tell(Effect):
    do: Literal["tell"]
    to: Players | None
    text: Message | None
    figures: tuple[Figure, ...]


class Show(Effect):
    do: Literal["show"]
    to: Players | None
    name: Name
    text: Message | None
    figure: Figure | None


class Wait(Effect):
    do: Literal["wait"]
    text: Message


class Title(Effect):
    do: Literal["title"]
    text: Sentence


class Then(Effect):
    do: Literal["then"]
    function: Identifier


class Time(Effect):
    do: Literal["time"]
    minutes: Annotated[StrictFloat, Field(gt=0, le=366 * 24 * 60)]


class CloseEarly(Effect):
    do: Literal["close_early"]


class End(Effect):
    do: Literal["end"]
    winners: Players
    losers: Players
    garnets: dict[PlayerRef, Prize]
    prizes: dict[PlayerRef, Won]


_KINDS: dict[str, type[Effect]] = {
    **{"ask": Ask, "tell": Tell, "show": Show, "wait": Wait, "title": Title},
    **{"then": Then, "time": Time, "close_early": CloseEarly, "end": End},
}


class Output(Input):
    effects: list[Json]
    values: dict[PlayerId, dict[str, StrictInt | str | list[str]]]
    kept: str
    attributes: dict[Literal["game", "player"], tuple[Identifier, ...]] = Field(min_length=2)
    last_set: dict[str, StrictInt]
    """The line that last set each attribute, by a key such as "p2.points"."""


OUTPUT = TypeAdapter(Output)


def parsed(given: Json) -> Effect:
    """Returns an effect, or raises a `FileFailure` that names the line and the argument."""
    try:
        return validated(_KINDS.get(str(given.get("do")), Effect).model_validate, given)
    except Invalid as invalid:
        raise failure_of(given, invalid) from None


def failure_of(given: Json, invalid: Invalid) -> FileFailure:
    steps, fault, line = invalid.pointer.split("/")[1:], invalid.fault, given.get("line")
    what = f"In `{str(given.get('do'))[:20]}`"
    if steps[:2] == ["question", "fields"] and len(steps) > 2:
        field = given["question"]["fields"][int(steps[2])]
        name = field.get("name") if isinstance(field, dict) else None
        what, steps = f"In the field `{str(name)[:40]}`", steps[3:]
    named = (step for step in steps if not step.isdecimal() and step not in _NOT_IN_A_FILE)
    part = " ".join(_AS_A_FILE_WRITES_IT.get(step, step) for step in named)
    for hosts_word, own in _AS_A_FILE_WRITES_IT.items():
        fault = fault.replace(f"`{hosts_word}`", f"`{own}`")
    fault = fault.replace("Input should", "must").replace("is not a known field", "cannot be used")
    if steps[:1] == ["garnets"]:
        fault += ". To take garnets away, write `GARNETS = True` and lower player.garnets"
    said = f"{what}, {f'`{part[:100]}`' if part else 'this'} {fault[:300]}."
    return FileFailure(said, line if type(line) is int else None)
