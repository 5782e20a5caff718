"""The settings of I Never. The defaults are the designer's game."""

from typing import Literal

from pydantic import Field, StrictBool, StrictInt, ValidationInfo, field_validator

from atua_engine.model import Input

MAX_PLAYERS = 50
MAX_ROUNDS = 2000
MAX_VETOES = 3
MISSES_UNTIL_AWAY = 3
_DRINKS = {
    "none": "No drinking",
    "on_ace": "When a coin reaches the last tile",
    "off_null": "When a coin leaves the first tile",
    "both": "At the first tile and at the last",
}


class NeverSettings(Input):
    coins: StrictInt = Field(6, ge=1, le=6, description="Coins each")
    rating: Literal["family", "teen", "adult"] = Field("family", description="Rating")
    drinks: Literal["none", "on_ace", "off_null", "both"] = Field(
        "none",
        description="Drinks (adult rating only)",
        json_schema_extra={"x-titles": dict(_DRINKS)},
    )
    order: Literal["random", "listed"] = Field("random", description="Who starts")
    late_joining: StrictBool = Field(False, description="Guests can join during play")

    @field_validator("drinks")
    @classmethod
    def _for_adults(cls, drinks: str, info: ValidationInfo) -> str:  # N10
        if drinks != "none" and info.data.get("rating") != "adult":
            raise ValueError("needs the rating adult")
        return drinks
