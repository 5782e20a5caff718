"""A match as it stands, and a step from one such standing to the next."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any, Literal, Self

from pydantic import ConfigDict

from atua_engine.errors import Refusal
from atua_engine.events import EventData, Notice, public
from atua_engine.game import AnyGame, Position
from atua_engine.game.schedule import Schedule
from atua_engine.match.parts import MatchResult, Opening, Settings, State, rules_of
from atua_engine.match.records import PlayedAction, PlayedActions, RoundRecord
from atua_engine.model import MatchId, Model, PlayerId, Status

# Keeps the export of the longest match within one Lambda answer.
MAX_INTERVENTIONS = 500


class Player(Model):
    """A seat and its holder. Any further fields are what the game's roster entry added."""

    model_config = ConfigDict(extra="allow")

    id: PlayerId
    name: str
    external_id: str | None = None


class Undoable(Model):
    """The close that the host can still take back."""

    round: int
    reopenings: int


class Countdown(Model):
    """A round's time: from when its deadline was set to that deadline."""

    start: datetime
    deadline: datetime
    remind_at: datetime | None
    """None once the reminder has gone out."""


class Match(Model):
    id: MatchId
    game: str
    rules_version: int | None = None
    """Fixed at the start."""
    name: str | None
    created_at: datetime
    settings: Settings
    schedule: Schedule
    close_early: bool
    blind_host: bool
    players: tuple[Player, ...] = ()
    players_ever: int = 0
    dismissed: tuple[PlayerId, ...] = ()
    """Whom the host removed during play. They stay in the standings, and see nothing more."""

    status: Status = "lobby"
    round: int = 0
    opening: Opening | None = None
    state: State | None = None
    result: MatchResult | None = None
    ended_by: Literal["rules", "host"] | None = None
    revealed: bool = False
    interventions: int = 0

    paused: bool = False
    countdown: Countdown | None = None
    """Kept through a pause, when it closes nothing, so that resuming can go back to it."""
    left_at_pause: timedelta = timedelta(0)

    # These describe the current round, and start afresh with the next.
    actions_taken: dict[PlayerId, int] = {}
    played: tuple[PlayedAction, ...] = ()
    """Only in a game with no recorder of its own."""
    extended: bool = False
    reopenings: int = 0

    undoable: Undoable | None = None

    @property
    def rules(self) -> AnyGame:
        return rules_of(self.game, self.rules_version)

    @property
    def position(self) -> Position[Any, Any]:
        assert self.state is not None and self.rules_version is not None, "it has not started"
        return Position(self.settings, self.round, self.state, self.rules_version)

    @property
    def open_round(self) -> Model:
        """The record of what has been done in it."""
        recorder = self.rules.recorder
        return recorder.record(self.state) if recorder else PlayedActions(actions=self.played)

    @property
    def deadline(self) -> datetime | None:
        return self.countdown.deadline if self.countdown and not self.paused else None

    @property
    def remind_at(self) -> datetime | None:
        return self.countdown.remind_at if self.countdown and not self.paused else None

    @property
    def present(self) -> list[Player]:
        """The players whose seats are still theirs."""
        return [player for player in self.players if player.id not in self.dismissed]

    @property
    def due(self) -> datetime | None:
        """When the clock next has something to do."""
        return self.remind_at or self.deadline

    def player(self, player_id: PlayerId) -> Player:
        for player in self.players:
            if player.id == player_id:
                return player
        raise Refusal("not_found", "This match has no such player.")

    def require(self, *statuses: Status) -> None:
        if self.status not in statuses:
            now = {"lobby": "has not started", "active": "is under way", "finished": "is over"}
            when = {"lobby": "in the lobby", "active": "during play", "finished": "after the end"}
            allowed = " or ".join(when[status] for status in statuses)
            raise Refusal("wrong_status", f"The match {now[self.status]}. This works {allowed}.")

    def require_round(self, round: int) -> None:
        self.require("active")
        if round != self.round:
            raise Refusal("wrong_round", f"Round {self.round} is open, not round {round}.")


class BeforeClose(Model):
    """What a reopening goes back to."""

    state: State
    played: tuple[PlayedAction, ...] = ()


@dataclass(frozen=True, slots=True)
class Closed:
    record: RoundRecord
    before: BeforeClose | None
    """None for a round that was struck."""


@dataclass(frozen=True, slots=True)
class Step:
    """All that one command does. It is saved whole or not at all."""

    match: Match
    notices: tuple[Notice, ...] = ()
    closed: Closed | None = None
    reopened: int | None = None
    intervention: Notice | None = None

    def changing(self, **changes: Any) -> Self:
        return replace(self, match=self.match.but(**changes))

    def telling(self, *notices: Notice) -> Self:
        dated = (Notice(n.data, n.audience, self.match.round) for n in notices)
        return replace(self, notices=(*self.notices, *dated))

    def intervening(self, data: EventData, *, limited: bool = True) -> Self:
        """Tells everybody what the host did, and notes it for the export."""
        if limited and self.match.interventions >= MAX_INTERVENTIONS:
            raise Refusal(
                "not_allowed", f"A host can intervene {MAX_INTERVENTIONS} times in one match."
            )
        step = self.changing(interventions=self.match.interventions + 1).telling(public(data))
        return replace(step, intervention=step.notices[-1])
