"""The settings of Sealed Orders."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, model_validator

from atua_engine.game import GARNETS, Faults, Name, faults_below, keeping_lines, raise_faults
from atua_engine.game.file_judging import FROM_THE_FILE, FileSettings
from atua_engine.games.sealed_orders import faults, limits
from atua_engine.games.sealed_orders.questions import Questions
from atua_engine.games.sealed_orders.values import Deal, Value
from atua_engine.model import Model, omitted_when_empty, omitted_when_false, omitted_when_none

NO_RULES = "-"
Rules = Annotated[str, keeping_lines(limits.MAX_RULES)]


def unless_none(rules: str | None) -> str | None:
    return None if rules == NO_RULES else rules


def _values_from_form(given: Any) -> Any:
    """Converts the list of values that a form sends to a mapping by name."""
    if not isinstance(given, list):
        return given
    values = {}
    for each in given:
        if not isinstance(each, dict) or not isinstance(each.get("name"), str):
            raise ValueError("must map each value's name to its `start`")
        if each["name"] in values:
            raise ValueError("must name each value once")
        start = each.get("start", [] if each.get("kind") == "cards" else 0)
        values[each["name"]] = {"start": start, "public": each.get("public", False)}
        values[each["name"]]["order"] = each.get("order") if each.get("public") else None
    return values


class FileFacts(Model):
    """What else the top of a game file says."""

    seats: tuple[int, ...] = Field(
        min_length=3, max_length=3, description="The start, stop and step of its PLAYERS."
    )
    single_cards: tuple[str, ...] = Field(description="The values that it treats as one text.")
    uses_the_host: bool


class SealedSettings(FileSettings):
    rules: Annotated[Rules | None, AfterValidator(unless_none)] = Field(
        None,
        description=f"The rules of your game, which everybody sees. Write {NO_RULES} for none",
        json_schema_extra={"maxLength": limits.MAX_RULES},
    )
    wait_for_host: StrictBool = Field(True, description="Pause after each round, until you resume")
    takes_garnets: bool = omitted_when_false("Players bring their garnets in", strict=True)
    garnet_transfers: bool = omitted_when_false("Players can give garnets away", strict=True)
    values: Annotated[dict[Name, Value], BeforeValidator(_values_from_form)] = omitted_when_empty(
        {}, max_length=limits.MAX_VALUES, description="What each player has"
    )
    deals: tuple[Deal, ...] = omitted_when_empty(
        max_length=limits.MAX_OPENING_DEALS, description="Deals at the start. Only hosts see them."
    )
    questions: Questions = omitted_when_empty(description="Only hosts see them.")
    facts: FileFacts | None = omitted_when_none("Only an export has it.", **FROM_THE_FILE)

    @property
    def all_values(self) -> dict[str, Value]:
        """The values, with the garnets among them if the match takes any in."""
        return ({GARNETS: Value()} if self.takes_garnets else {}) | self.values

    @model_validator(mode="after")
    def _fitting_together(self) -> Self:
        raise_faults(self._faults())
        return self

    def _faults(self) -> Faults:
        if self.garnet_transfers and not self.takes_garnets:
            yield ("garnet_transfers",), "needs `takes_garnets`"
        of_values = faults.of_values(self.values, takes_garnets=self.takes_garnets)
        yield from faults_below("values", of_values)
        for index, deal in enumerate(self.deals):
            yield from faults_below(("deals", index), faults.of_deal(deal, self.all_values))
        yield from faults_below("questions", faults.of_questions(self.questions, self.all_values))
