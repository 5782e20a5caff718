"""A match as it stands, and a step from one such standing to the next."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any, Literal, Self

from pydantic import ConfigDict

from atua_engine.allowances import ByteAllowance
from atua_engine.errors import Refusal
from atua_engine.events import EventData, Notice, public
from atua_engine.game import AnyGame, Position
from atua_engine.game.schedule import Schedule
from atua_engine.match.parts import (
    StoredOpening,
    StoredResult,
    StoredSettings,
    StoredState,
    rules_of,
    unreadable,
)
from atua_engine.match.records import PlayedAction, PlayedActions, RoundRecord
from atua_engine.model import (
    MatchId,
    MemberId,
    Model,
    PauseCause,
    PlayerId,
    SeasonId,
    Status,
    omitted_when_none,
)
from atua_engine.people import EXTERNAL, references_in
from atua_engine.quoting import as_name

# Keeps the export of the longest match within one Lambda answer.
MAX_INTERVENTIONS = 500


class Player(Model):
    """A seat and its holder. Any further fields are what the game's roster entry added."""

    model_config = ConfigDict(extra="allow")

    id: PlayerId
    name: str
    external_id: str | None = None
    joined_late: bool | None = omitted_when_none("True for somebody who came during play.")


class Undoable(Model):
    """The close that the host can still take back."""

    round: int
    reopenings: int
    deadline: datetime | None = None
    """The one that the round had when it closed."""
    paused_by: PauseCause | None = None
    """Why the match was paused when the round closed, if it was."""


class Countdown(Model):
    """A round's time: from when its deadline was set to that deadline."""

    start: datetime
    deadline: datetime
    reminders: tuple[datetime, ...]
    """Those that have yet to go out, earliest first."""


class FormerName(Model):
    """The name that a seat had until a substitution, a renaming or its removal."""

    player_id: PlayerId
    name: str
    round: int
    """Rounds before this one closed under that name."""


class SeasonTie(Model):
    id: SeasonId
    members: dict[PlayerId, MemberId]
    """Also of the seats that were removed."""
    hides_garnets: bool
    """Its secrets include the members' balances, so no reveal or export opens them to players."""
    eliminated: tuple[PlayerId, ...] = ()
    """The seats whose members have gone out of the season since this match ended."""


class Match(Model):
    id: MatchId
    game: str
    rules_version: int | None = None
    """Fixed at the start."""
    name: str | None
    created_at: datetime
    settings: StoredSettings
    schedule: Schedule
    close_early: bool
    blind_host: bool
    metadata: dict[str, str] = {}
    remind_before: tuple[int, ...] | None = None
    season: SeasonTie | None = None
    edits: int = 0
    allowance: ByteAllowance | None = None
    """Only a match from a publishable key has one."""
    players: tuple[Player, ...] = ()
    players_ever: int = 0
    former_names: tuple[FormerName, ...] = ()
    dismissed: tuple[PlayerId, ...] = ()
    """Whom the host removed during play, and those who left and whose seat a latecomer took.

    They stay in the standings, and see nothing more.
    """

    status: Status = "lobby"
    round: int = 0
    opening: StoredOpening | None = None
    state: StoredState | None = None
    result: StoredResult | None = None
    ended_by: Literal["rules", "host"] | None = None
    revealed: bool = False
    made_final: bool = False
    settles_at: datetime | None = None
    """Of a season's match, from its end until it is settled or reopened."""
    next_match_id: MatchId | None = None
    interventions: int = 0
    tokens_replaced: int = 0

    paused: bool = False
    paused_by: PauseCause | None = None
    countdown: Countdown | None = None
    """Kept through a pause, when it closes nothing, so that resuming can go back to it."""
    left_at_pause: timedelta = timedelta(0)

    # These describe the current round, and start afresh with the next.
    actions_taken: dict[PlayerId, int] = {}
    played: tuple[PlayedAction, ...] = ()
    """Only in a game with no recorder of its own."""
    outgoing_schedule: Schedule | None = None
    """If the host has changed the schedule, the one that this round keeps."""
    extended: bool = False
    reopenings: int = 0

    undoable: Undoable | None = None

    @property
    def rules(self) -> AnyGame:
        rules = rules_of(self.game, self.rules_version)
        # A part that the game's models could not parse has stayed plain JSON.
        if dict in map(type, (self.settings, self.opening, self.state, self.result)):
            raise unreadable(self.game)
        return rules

    @property
    def awaits_host(self) -> bool:
        return self.paused and self.paused_by == "judging"

    @property
    def position(self) -> Position[Any, Any]:
        assert self.state is not None and self.rules_version is not None, "it has not started"
        return Position(
            self.settings, self.round, self.state, self.rules_version, self.names, self.awaits_host
        )

    @property
    def settled(self) -> bool:
        """Whether its result is final."""
        return self.made_final or self.revealed or self.ended_by == "host"

    @property
    def takes_guests(self) -> bool:
        """Whether its join code works."""
        is_open = self.status == "active" and self.rules.repairs.invites_late(self.settings)
        return self.season is None and (is_open or self.status == "lobby")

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
        reminders = self.countdown.reminders if self.countdown and not self.paused else ()
        return min(reminders, default=None)

    def fresh_deadline(self, now: datetime) -> datetime | None:
        return (self.outgoing_schedule or self.schedule).deadline(now)

    @property
    def names(self) -> dict[PlayerId, str]:
        """Each player's name, ready to stand in a sentence."""
        return {player.id: as_name(player.name) for player in self.players}

    def names_after(self, changes: int) -> dict[PlayerId, str]:
        """As they were when there were this many former names. Those who have gone are included."""
        gone = {former.player_id: as_name(former.name) for former in self.former_names}
        then = {f.player_id: as_name(f.name) for f in reversed(self.former_names[changes:])}
        return gone | self.names | then

    def names_at_close(self, round: int) -> dict[PlayerId, str]:
        return self.names_after(sum(former.round <= round for former in self.former_names))

    @property
    def present(self) -> list[Player]:
        """The players whose seats are still theirs."""
        return [player for player in self.players if player.id not in self.dismissed]

    @property
    def staying(self) -> list[Player]:
        """The players who are present and have not left the game."""
        if self.state is None:
            return self.present
        rules = self.rules
        return [player for player in self.present if not rules.has_left(self.state, player.id)]

    @property
    def seats_of_members(self) -> dict[MemberId, PlayerId]:
        """In a season's match, the seat of each member who is on its roster."""
        members = self.season.members if self.season else {}
        return {members[player.id]: player.id for player in self.players if player.id in members}

    @property
    def due(self) -> datetime | None:
        """When the clock next has something to do."""
        if self.status == "finished":
            return None if self.settled else self.settles_at
        return self.remind_at or self.deadline

    def player(self, player_id: PlayerId) -> Player:
        for player in self.players:
            if player.id == player_id:
                return player
        raise Refusal("not_found", "This match has no such player.")

    def seat_of(self, named: str) -> PlayerId:
        """Gives the seat that a member's id or an `external:` id stands for.

        Any other text is taken to be a player's id already.
        """
        if not named.startswith(EXTERNAL):
            return self.seats_of_members.get(MemberId(named), PlayerId(named))
        for player in self.present:
            if player.external_id == named.removeprefix(EXTERNAL):
                return player.id
        raise Refusal("not_found", "Nobody in this match has that external_id.")

    def require_players_in(self, action: Model) -> None:
        """Refuses an action that names somebody who has no seat, so that no game has to."""
        if not set(references_in(action)) <= {player.id for player in self.players}:
            raise Refusal("invalid_target", "There is no such player in this match.")

    def require_rules(self) -> AnyGame:
        """Refuses if the match's game is missing, or cannot read it."""
        return self.rules

    def require_own_people(self) -> None:
        if self.season:
            raise Refusal(
                "not_allowed",
                "This match's people and tokens are its season's.",
                hint="Manage them there.",
            )

    def require(self, *statuses: Status) -> None:
        if self.status not in statuses:
            now = {"lobby": "has not started", "active": "is under way", "finished": "is over"}
            when = {"lobby": "in the lobby", "active": "during play", "finished": "after the end"}
            allowed = " or ".join(when[status] for status in statuses)
            raise Refusal(
                "wrong_status", f"The match {now[self.status]}.", hint=f"This works {allowed}."
            )

    def require_round(self, round: int) -> None:
        self.require("active")
        if round != self.round:
            word = self.rules.words.round_name.capitalize()
            fate = "has closed" if 0 < round < self.round else "has not begun"
            raise Refusal(
                "wrong_round", f"{word} {round} {fate}.", hint=f"{word} {self.round} is open."
            )


class BeforeClose(Model):
    """What a reopening goes back to."""

    state: StoredState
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
        return self.changing(interventions=self.match.interventions + 1).noting(data)

    def noting(self, data: EventData) -> Self:
        """Does what `intervening` does, without counting it against the host's limit."""
        step = self.telling(public(data))
        return replace(step, intervention=step.notices[-1])
