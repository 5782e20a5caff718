"""The state of a match, and the record and outcome of each round."""

from typing import Literal, Self

from pydantic import Field

from atua_engine.games.i_never.settings import MISSES_UNTIL_AWAY
from atua_engine.games.i_never.track import Tile, Track, moves_made
from atua_engine.model import (
    Model,
    PlayerId,
    omitted_when_empty,
    omitted_when_false,
    omitted_when_none,
)

Outcome = Literal["answered", "vetoed", "skipped"]
Draws = tuple[dict[PlayerId, int], ...]


class GivenAnswer(Model):
    have: bool
    from_tile: Tile | None = omitted_when_none("The tile that the player chose, if they did.")


class CoinMove(Model):
    player_id: PlayerId
    from_tile: Tile
    to_tile: Tile
    drink: bool


class NeverOutcome(Model):
    outcome: Outcome
    moves: tuple[CoinMove, ...]
    went_out: tuple[PlayerId, ...]


class NeverSummary(NeverOutcome):
    round: int
    announcer: PlayerId
    statement: str | None
    unanswered: tuple[PlayerId, ...]
    left: tuple[PlayerId, ...] = ()
    went_away: tuple[PlayerId, ...] = omitted_when_empty()
    place: int | None = omitted_when_none("The place that those who went out share.")
    resumed_alone: bool = omitted_when_false("The host resumed with one player present, who wins.")
    last_try: bool = Field(False, description="Whether this veto passed the turn.")
    statement_by: str | None = omitted_when_none("Who made it, if their seat has changed hands.")


class NeverIntroduction(Model):
    announcer: PlayerId


class NeverOpening(Model):
    starting_draw: Draws


class Arrival(Model):
    player_id: PlayerId
    after_leavers: int = Field(description="How many players had already left in this round.")
    sits_out: bool = Field(description="Whether the round's statement was already open.")
    returns: bool = omitted_when_false("The player is back from being away, and is not new.")


class NeverState(Model):
    starting_draw: Draws
    tracks: dict[PlayerId, Track]
    announcer: PlayerId
    # The place of each player who is out, in the order of going out.
    places: dict[PlayerId, int] = {}
    # Announcers whom deadlines have skipped, one after another.
    silent: tuple[PlayerId, ...] = ()
    # How many of the announcer's statements have been vetoed, one after another.
    vetoes: int = 0
    # How many rounds in a row each player has missed, of those that waited for them.
    missed: dict[PlayerId, int] = {}
    # How many statements have waited in vain for each player's answer. Each counts as a move (N11).
    silences: dict[PlayerId, int] = omitted_when_empty({})
    # The host has resumed the match with only one player present, who wins (N14).
    resumed_alone: bool = omitted_when_empty(False)
    # Somebody's leaving has left one player who is in and not away, which ends the game.
    won_by_default: bool = False
    last_round: NeverSummary | None = None

    statement: str | None = None
    statement_by: str | None = None
    answers: dict[PlayerId, GivenAnswer] = {}
    left: tuple[PlayerId, ...] = ()
    arrivals: tuple[Arrival, ...] = ()
    vetoed: bool = False
    # These players' misses count afresh: they answered before a veto, or their seat was given away.
    excused: tuple[PlayerId, ...] = ()
    # The host removed these in this round, though they were out. A reopening must keep them out.
    removed_while_out: tuple[PlayerId, ...] = ()

    @property
    def still_in(self) -> list[PlayerId]:
        return [player for player in self.tracks if player not in self.places]

    def is_away(self, player: PlayerId) -> bool:  # N14
        return self.missed.get(player, 0) >= MISSES_UNTIL_AWAY and player not in self.places

    @property
    def away(self) -> list[PlayerId]:
        return list(filter(self.is_away, self.tracks)) if self.missed else []

    @property
    def present(self) -> list[PlayerId]:
        """The players who are in and not away."""
        return [p for p in self.still_in if self.missed.get(p, 0) < MISSES_UNTIL_AWAY]

    @property
    def awaited(self) -> list[PlayerId]:
        if self.statement is not None:
            return self.unanswered
        return [] if self.announcer in self.away else [self.announcer]

    @property
    def unanswered(self) -> list[PlayerId]:
        if self.statement is None:
            return []
        done = {self.announcer, *self.answers, *self.sitting_out}  # N3, N13
        return [player for player in self.present if player not in done]

    @property
    def sitting_out(self) -> list[PlayerId]:
        return [arrival.player_id for arrival in self.arrivals if arrival.sits_out]

    def moves_counted(self, player: PlayerId) -> int:  # N11
        return moves_made(self.tracks[player]) + self.silences.get(player, 0)

    def with_latecomer(self, player: PlayerId, *, sits_out: bool) -> Self:  # N13
        arrival = Arrival(player_id=player, after_leavers=len(self.left), sits_out=sits_out)
        behind = max(map(self.moves_counted, self.still_in)) - moves_made(self._furthest_track)
        return self.but(
            tracks={**self.tracks, player: self._furthest_track},
            silences={**self.silences, player: behind} if behind else self.silences,
            announcer=self._announcer_with(player),
            places={other: place + 1 for other, place in self.places.items()},
            arrivals=(*self.arrivals, arrival),
        )

    def with_return_of(self, player: PlayerId) -> Self:  # N14
        arrival = Arrival(
            player_id=player, after_leavers=len(self.left), sits_out=False, returns=True
        )
        track = max(self.tracks[player], self._furthest_track, key=moves_made)
        return self.but(
            tracks={**self.tracks, player: track},
            announcer=self._announcer_with(player),
            missed={other: count for other, count in self.missed.items() if other != player},
            arrivals=(*self.arrivals, arrival),
        )

    def excusing(self, *players: PlayerId) -> Self:  # N14
        """Returns the state with these players' missed rounds marked to be reset at the close."""
        excused = {*self.excused, *players}
        return self.but(excused=tuple(p for p in self.present if p in excused and p in self.missed))

    def _announcer_with(self, newcomer: PlayerId) -> PlayerId:
        """Returns the announcer once `newcomer` is here, who takes over from one who is away."""
        return newcomer if self.announcer in self.away else self.announcer

    @property
    def _furthest_track(self) -> Track:
        return max((self.tracks[player] for player in self.still_in), key=moves_made)

    def without_statement(self) -> Self:
        return self.but(statement=None, statement_by=None, answers={})

    def without_answer(self, player: PlayerId) -> Self:
        return self.but(answers={p: given for p, given in self.answers.items() if p != player})

    def putting_out(self, *players: PlayerId) -> Self:
        place = len(self.still_in) - len(players) + 1  # N6
        return self.but(places={**self.places, **dict.fromkeys(players, place)})


class NeverStood(Model):
    """The record of a round: its statement, answers, departures and arrivals.

    The record of a vetoed round has no statement and no answers.
    """

    statement: str | None
    answers: dict[PlayerId, GivenAnswer]
    left: tuple[PlayerId, ...]
    vetoed: bool
    arrivals: tuple[Arrival, ...] = omitted_when_empty()
    excused: tuple[PlayerId, ...] = omitted_when_empty()
    resumed_alone: bool = omitted_when_false("The host resumed with one player present, who won.")
