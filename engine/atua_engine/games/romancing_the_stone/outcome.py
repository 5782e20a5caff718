"""The outcome of a day. An export writes each step as one line, since it may hold 20,000."""

import re
from typing import Annotated, Any, get_args

from pydantic import (
    BeforeValidator,
    SerializationInfo,
    SerializerFunctionWrapHandler,
    WithJsonSchema,
    WrapSerializer,
)

from atua_engine.games.romancing_the_stone.actions import Kind
from atua_engine.games.romancing_the_stone.events import Effect, OrderResult
from atua_engine.games.romancing_the_stone.state import Charms
from atua_engine.model import Model, PlayerId


def _as_line(
    step: OrderResult, as_facts: SerializerFunctionWrapHandler, info: SerializationInfo
) -> Any:
    if info.round_trip:
        return as_facts(step)
    order = " ".join(step.order.model_dump().values()) if step.order else "no orders"
    return f"{step.player_id} {order}: {step.effect} {step.charm or ''}".rstrip()


def _from_line(step: Any) -> Any:
    """Parses a line with a player, their order and its effect back into those fields."""
    if not isinstance(step, str):
        return step
    words = re.findall(r"\w+", step)
    effect = next((n for n, word in enumerate(words) if word in get_args(Effect)), 0)
    if effect < 3:
        raise ValueError("must name a player, an order and its effect")
    player, type, *details = words[:effect]
    order = {"prefer" if word in get_args(Kind) else "target": word for word in details}
    return {
        "player_id": player,
        "order": None if words[1:effect] == ["no", "orders"] else {"type": type, **order},
        "effect": words[effect],
        "charm": " ".join(words[effect + 1 :]) or None,
    }


_Step = Annotated[
    OrderResult,
    BeforeValidator(_from_line),
    WrapSerializer(_as_line),
    WithJsonSchema({"type": "string"}),
]


class StoneOutcome(Model):
    steps: tuple[_Step, ...]
    hands: dict[PlayerId, Charms]
    destroyed: Charms
    garnets: dict[PlayerId, int]
