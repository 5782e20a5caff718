"""The field whose answer is a whole number."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from atua_engine.game import Chance, Faults, Name, fields
from atua_engine.games.sealed_orders import host_inputs, limits
from atua_engine.games.sealed_orders.field_kinds.base import (
    DEFAULT,
    LAST,
    REFINING,
    SILENT_GET,
    PayableField,
    Seat,
    source_field,
)
from atua_engine.games.sealed_orders.host_inputs import InForm
from atua_engine.games.sealed_orders.values import Number, Value
from atua_engine.model import omitted_when_none

_DEFAULT = InForm(
    SILENT_GET,
    lambda title, _: fields.Number(title, -limits.MAX_AMOUNT, limits.MAX_AMOUNT),
    position=LAST,
)


class NumberField(PayableField):
    """A whole number from `min` to `max`."""

    title_in_form = "A number"

    kind: Literal["number"]
    min: Annotated[Number, InForm("At least")] = 0
    max: Annotated[Number, InForm("At most")] = limits.MAX_AMOUNT
    source: Annotated[
        Name | None,
        InForm("No more than the player has of", host_inputs.number_value, position=REFINING),
    ] = source_field()
    default: Annotated[Any, _DEFAULT] = omitted_when_none(DEFAULT)

    def faults(self, values: Mapping[str, Value]) -> Faults:
        yield from super().faults(values)
        if self.min > self.max:
            yield ("max",), "must not be below `min`"
        elif self.min < 0 and self.spends:
            yield ("min",), "must not be below zero, since the field spends"

    def form(self, seat: Seat) -> fields.Number | None:
        held = seat.values.get(self.source or "")
        most = min(self.max, held) if isinstance(held, int) else self.max
        return fields.Number(self.title, self.min, most) if self.min <= most else None

    def drawn(self, form: fields.Number, chance: Chance) -> int:
        return chance.randrange(form.least, form.most + 1)

    def cost(self, answer: int) -> int:
        return max(answer, 0)
