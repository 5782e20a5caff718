"""The settings of Romancing the Stone. The defaults are the designer's game."""

from typing import Literal

from pydantic import Field, StrictBool, StrictInt

from atua_engine.game import Entry
from atua_engine.model import Input

MAX_DAYS = 50
MAX_GARNETS = 10_000


class StoneSettings(Input):
    seats: StrictInt = Field(9, ge=2, le=20, description="Players")
    rounds: StrictInt = Field(14, ge=1, le=MAX_DAYS, description="Days, at most")
    desirable: StrictInt = Field(5, ge=1, le=20, description="Desirable charms each")
    undesirable: StrictInt = Field(5, ge=1, le=20, description="Undesirable charms each")
    extra_action_cost: StrictInt = Field(4, ge=0, le=100, description="Garnets per extra order")
    max_winners: StrictInt = Field(4, ge=1, le=20, description="Largest tie that can win")
    starting_garnets: StrictInt = Field(0, ge=0, le=MAX_GARNETS, description="Garnets to start")
    order: Literal["random", "listed"] = Field("random", description="The first day's order")
    self_destroy_shields: StrictBool = Field(
        False, description="Destroying your own charm shields you"
    )
    discard_joins_pile: StrictBool = Field(False, description="Discarded charms join the pile")
    garnet_transfers: StrictBool = Field(False, description="Players can give garnets away")


class StoneEntry(Entry):
    garnets: StrictInt | None = Field(
        None, ge=0, le=MAX_GARNETS, description="Overrides `starting_garnets`."
    )
