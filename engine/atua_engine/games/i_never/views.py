"""What one viewer sees. All is public but the answers, which only their givers see (N4)."""

import math
from typing import Literal

from pydantic import Field

from atua_engine.game import remember_last
from atua_engine.games.i_never.state import Draws, GivenAnswer, NeverState, NeverSummary
from atua_engine.games.i_never.track import TILES
from atua_engine.model import Model, PlayerId, omitted_when_none


class NeverSeat(Model):
    answer: GivenAnswer | None


class NeverView(Model):
    phase: Literal["announcing", "answering"]
    announcer: PlayerId | None = Field(description="Null once the game is over.")
    statement: str | None
    statement_by: str | None = omitted_when_none("Who made it, if their seat has changed hands.")
    waiting_for: list[PlayerId] = Field(description="Who has yet to answer.")
    tracks: dict[PlayerId, dict[str, int]] = Field(
        description="Each player's coins on null, two, three, four, five and ace."
    )
    out: list[PlayerId]
    away: list[PlayerId] = Field(description="Who is in, but not waited for until they return.")
    places: dict[PlayerId, int] = Field(description="The places of those who are out.")
    tile_sets: int
    starting_draw: Draws
    last_round: NeverSummary | None
    you: NeverSeat | None


def view(state: NeverState, player: PlayerId | None, over: bool) -> NeverView:
    public = _public_part(state, over)
    return public.but(you=NeverSeat(answer=state.answers.get(player))) if player else public


@remember_last
def _public_part(state: NeverState, over: bool) -> NeverView:
    return NeverView(
        phase="announcing" if state.statement is None else "answering",
        announcer=None if over else state.announcer,
        statement=state.statement,
        statement_by=state.statement_by,
        waiting_for=state.unanswered,
        tracks={p: dict(zip(TILES, track, strict=True)) for p, track in state.tracks.items()},
        out=list(state.places),
        away=state.away,
        places=state.places,
        tile_sets=math.ceil(len(state.tracks) / 3),
        starting_draw=state.starting_draw,
        last_round=state.last_round,
        you=None,
    )
