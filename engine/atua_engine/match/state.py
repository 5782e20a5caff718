"""A match as it stands."""

from datetime import datetime, timedelta
from typing import Annotated, Literal, Self, TypeVar

from pydantic import Field, GetPydanticSchema
from pydantic_core import core_schema

from atua_engine.allowances import ByteAllowance
from atua_engine.claims import LONG_ROUND, has_long_rounds
from atua_engine.errors import Code, Refusal
from atua_engine.game import AnyGame, Position, Traits
from atua_engine.game.chance import THROWAWAY_SEED
from atua_engine.game.placeholders import with_names
from atua_engine.game.sandbox import NO_FILES, Files
from atua_engine.game.schedule import Schedule
from atua_engine.hosts import Hosts
from atua_engine.match.parts import (
    StoredOpening,
    StoredResult,
    StoredSettings,
    StoredState,
    rules_of,
    unreadable,
)
from atua_engine.match.records import PlayedAction, PlayedActions
from atua_engine.match.roster import Player, Roster
from atua_engine.model import (
    Input,
    MatchId,
    MemberId,
    Model,
    PauseCause,
    PlayerId,
    SeasonId,
    Status,
    omitted_when_empty,
    omitted_when_none,
)
from atua_engine.people import EXTERNAL, Named, references_in
from atua_engine.remembering import remember_last

T = TypeVar("T")
_AS_IT_IS = GetPydanticSchema(lambda *_: core_schema.any_schema())


class Options(Model):
    """What the host chose, besides the game's own settings."""

    name: str | None
    schedule: Schedule
    close_early: bool
    blind_host: bool
    metadata: dict[str, str] = {}
    remind_before: tuple[int, ...] | None = None
    room: str | None = omitted_when_none()
    starts_at: datetime | None = omitted_when_none("When the lobby starts by itself.")
    planned_seats: int | None = omitted_when_none()
    """The seats planned before the match started with fewer. A rematch has room for as many."""
    is_practice: bool = omitted_when_empty(False)
    late_joining: bool | None = omitted_when_none()
    """Whether guests can join during play, if the host has overruled the game's setting."""


class Countdown(Model):
    """A round's time, from when its deadline was set to that deadline."""

    start: datetime
    deadline: datetime
    reminders: tuple[datetime, ...]
    """The times of the reminders that have yet to go out, earliest first."""


class Clock(Model):
    paused: bool = False
    paused_by: PauseCause | None = None
    countdown: Countdown | None = None
    """The countdown is kept during a pause, without effect, so that resuming can continue it."""
    left_at_pause: timedelta = timedelta(0)

    @property
    def running(self) -> Countdown | None:
        return None if self.paused else self.countdown


class RoundSoFar(Model):
    """What is known of the open round. It starts afresh with the next."""

    opened_at: datetime | None = omitted_when_none()
    """When the round opened. None in the lobby, and in data stored before version 0.4."""
    actions_taken: dict[PlayerId, int] = {}
    last_made: dict[PlayerId, int] = omitted_when_empty({})
    """When each player made their latest action, in seconds from the round's opening."""
    played: tuple[PlayedAction, ...] = ()
    """The round's actions, which are kept only for a game without a `Recorder`."""
    outgoing_schedule: Schedule | None = None
    """The schedule that this round keeps, if the host has changed it during the round."""
    extended: bool = False
    reopenings: int = 0


class Undoable(Model):
    """The close that the host can still take back."""

    round: int
    reopenings: int
    deadline: datetime | None = None
    """The deadline that the round had when it closed."""
    paused_by: PauseCause | None = None
    """Why the match was paused when the round closed, if it was."""
    unplayed: bool = False
    earlier: "Undoable | None" = None
    """For an unplayed round: the close before it, which can be undone after this one."""


class Ending(Model):
    """How the match ended, and what has become of it since."""

    by: Literal["rules", "host"] | None = None
    revealed: bool = False
    made_final: bool = False
    settles_at: datetime | None = None
    """A season's match settles by itself at this time."""
    next_match_id: MatchId | None = None


class Usage(Model):
    """How much of each limit is used up."""

    edits: int = 0
    interventions: int = 0
    tokens_replaced: int = 0
    had_long_rounds: bool = omitted_when_empty(False)
    """Whether a round has lasted an hour or more, or an earlier schedule would have let it (H3)."""
    allowance: ByteAllowance | None = None
    """Set only for a match that was made with a publishable key."""


class SeasonTie(Model):
    id: SeasonId
    members: dict[PlayerId, MemberId]
    """The member of each seat, also of the seats that were removed."""
    hides_garnets: bool = False
    """Whether the match's secrets include members' balances, which players may never see."""
    eliminated: tuple[PlayerId, ...] = ()
    """The seats whose members have gone out of the season since this match ended."""
    substitutions: dict[MemberId, int] = omitted_when_empty({})
    """How often each member had been substituted when their seat got its present holder."""

    def held_by(self, member: MemberId, substitutions: int) -> Self:
        changed = self.but(substitutions={**self.substitutions, member: substitutions})
        return changed if substitutions else self


class Match(Model):
    id: MatchId
    game: str
    rules_version: int | None = None
    """The version of the game's rules, which the start fixes."""
    created_at: datetime
    settings: StoredSettings
    options: Options
    season: SeasonTie | None = None
    roster: Roster = Roster.model_construct()

    hosts: Hosts = Hosts.model_construct()
    """In a season's match, a copy of the season's hosts that is updated until it is settled."""
    status: Status = "lobby"
    round: int = 0
    seed: str | None = None
    """The source of every draw after the opening. It is secret until the match is settled."""
    opening: StoredOpening | None = None
    state: StoredState | None = None
    result: StoredResult | None = None

    clock: Clock = Clock.model_construct()
    so_far: RoundSoFar = RoundSoFar.model_construct()
    undoable: Undoable | None = None
    ending: Ending = Ending.model_construct()
    usage: Usage = Usage.model_construct()

    files: Annotated[Files, _AS_IT_IS] = Field(default=NO_FILES, exclude=True)
    """Whoever loads or makes a match gives it this. It is not stored."""

    @property
    def rules(self) -> AnyGame:
        """The match's game. Raises a `Refusal` if it is missing, or cannot read the match."""
        rules = rules_of(self.game, self.rules_version)
        # A part that the game's models could not parse has stayed plain JSON.
        parts: tuple[object, ...] = (self.settings, self.opening, self.state, self.result)
        if dict in map(type, parts):
            raise unreadable(self.game)
        return rules

    @property
    @remember_last
    def traits(self) -> Traits:
        return self.rules.traits(self.settings)

    @property
    def title(self) -> str:
        of_its_file = getattr(self.settings, "title", None) if self.traits.judges_itself else None
        return self.options.name or of_its_file or self.rules.title

    @property
    @remember_last
    def position(self) -> Position[Input, Model]:
        assert self.state is not None and self.rules_version is not None, "it has not started"
        return Position(
            settings=self.settings,
            round=self.round,
            state=self.state,
            rules_version=self.rules_version,
            names=self.names,
            awaits_host=self.awaits_host,
            seed=self.seed,
            jury=self.roster.jury,
            plain_names=self.roster.plain_names,
            match_id=self.id,
            look_up=self._seat_of_member,
            files=self.files,
            host_is_blind=self.options.blind_host,
        )

    @property
    def rehearsed(self) -> "Match":
        """The match with a throwaway seed, so that a preview reveals nothing of the real draws."""
        return self.but(seed=THROWAWAY_SEED)

    @property
    def most_staked(self) -> int:
        return self.rules.most_staked(self.settings)

    @property
    @remember_last
    def public_settings(self) -> Input:
        settings: Input = self.rules.shown_settings(self.settings, self.state, secrets=False)
        return settings

    @property
    def open_round(self) -> Model:
        """The record of what has been done in the open round."""
        if recorder := self.rules.recorder:
            record: Model = recorder.record(self.state)
            return record
        return PlayedActions(actions=self.so_far.played)

    @property
    def settled(self) -> bool:
        """Whether its result is final."""
        return self.ending.made_final or self.ending.revealed or self.ending.by == "host"

    # Time

    @property
    def paused(self) -> bool:
        return self.clock.paused

    @property
    def awaits_host(self) -> bool:
        return self.clock.paused and self.clock.paused_by == "judging"

    @property
    def is_stuck(self) -> bool:
        """Whether it is paused because its close has failed."""
        return self.clock.paused and self.clock.paused_by == "failure"

    @property
    def deadline(self) -> datetime | None:
        countdown = self.clock.running
        return countdown.deadline if countdown else None

    @property
    def remind_at(self) -> datetime | None:
        countdown = self.clock.running
        return min(countdown.reminders, default=None) if countdown else None

    @property
    def due(self) -> datetime | None:
        """When the clock next has something to do."""
        if self.status == "finished":
            return None if self.settled else self.ending.settles_at
        return self.options.starts_at or self.remind_at or self.deadline

    def is_overdue(self, now: datetime) -> bool:
        """Returns whether the time has come to start, to close the round, or to settle."""
        moment = self.deadline if self.status == "active" else self.due
        return moment is not None and moment <= now

    def has_been_slow(self, now: datetime) -> bool:  # H3
        """Returns whether any round so far has lasted an hour, or may yet."""
        if self.usage.had_long_rounds or has_long_rounds(self.options.schedule):
            return True
        closes_at = self.deadline if self.status == "active" else now
        return self.has_begun and (closes_at is None or self.is_a_long_round(max(now, closes_at)))

    def is_a_long_round(self, closed_at: datetime) -> bool:
        return closed_at - (self.so_far.opened_at or self.created_at) >= LONG_ROUND

    def fresh_deadline(self, now: datetime) -> datetime | None:
        scheduled = (self.so_far.outgoing_schedule or self.options.schedule).deadline(now)
        return scheduled and self.rules.deadline(self.state, scheduled, now)

    def named(self, thing: T) -> T:
        """Returns `thing` with players' names in place of the placeholders that a file wrote."""
        return with_names(thing, self.roster.plain_names) if self.traits.judges_itself else thing

    # People

    @property
    def players(self) -> tuple[Player, ...]:
        return self.roster.players

    @property
    def names(self) -> dict[PlayerId, str]:
        return self.roster.names

    @property
    def staying(self) -> list[Player]:
        """The players who still hold a token, and have not left the game."""
        if self.state is None:
            return self.roster.present
        rules = self.rules
        return [p for p in self.roster.present if not rules.has_left(self.state, p.id)]

    @property
    def has_begun(self) -> bool:
        return self.status != "lobby"

    @property
    def barred_from_hosting(self) -> list[str | None]:
        return [] if self.options.blind_host else [p.external_id for p in self.roster.present]

    def check_player(self, person: Named) -> None:  # H2
        if not self.options.blind_host:
            self.hosts.check_player(person.name, person.external_id)

    @property
    def takes_guests(self) -> bool:
        """Whether its join code works."""
        return self.takes_latecomers_by_code or (self.season is None and self.status == "lobby")

    @property
    def takes_latecomers_by_code(self) -> bool:
        is_wanted = self.options.late_joining
        if is_wanted is None:
            is_wanted = self.rules.repairs.invites_late(self.settings)
        return is_wanted and self.status == "active" and self.season is None

    @property
    def takes_only_claims(self) -> bool:
        """Whether its join code serves only those who have lost their link."""
        has_a_code = not (self.season or self.options.is_practice or self.ending.next_match_id)
        return has_a_code and not self.takes_guests

    @property
    def seats_of_members(self) -> dict[MemberId, PlayerId]:
        """The seat of each member who plays in this match. It is empty outside a season."""
        if self.season is None:
            return {}
        return {self.season.members[player.id]: player.id for player in self.players}

    def seat_of(self, named: str) -> PlayerId:
        """Returns the seat that a member's id or an `external:` id stands for.

        Any other text is taken to be a player's id already.
        """
        if not named.startswith(EXTERNAL):
            return self._seat_of_member(named)
        for player in self.roster.present:
            if player.external_id == named.removeprefix(EXTERNAL):
                return player.id
        raise Refusal(Code.NOT_FOUND, "Nobody in this match has that external_id.")

    def _seat_of_member(self, named: str) -> PlayerId:
        return self.seats_of_members.get(MemberId(named), PlayerId(named))

    # Checks that many rules begin with

    def require(self, *statuses: Status) -> None:
        if self.status not in statuses:
            now = {"lobby": "has not started", "active": "is under way", "finished": "is over"}
            when = {"lobby": "in the lobby", "active": "during play", "finished": "after the end"}
            allowed = " or ".join(when[status] for status in statuses)
            reason = f"The match {now[self.status]}."
            raise Refusal(Code.WRONG_STATUS, reason, hint=f"This works {allowed}.")

    def require_round(self, round: int) -> None:
        self.require("active")
        if round != self.round:
            word = self.rules.words.round_name.capitalize()
            fate = "has closed" if 0 < round < self.round else "has not begun"
            hint = f"{word} {self.round} is open."
            raise Refusal(Code.WRONG_ROUND, f"{word} {round} {fate}.", hint=hint)

    def require_players_in(self, action: Model) -> None:
        """Refuses an action that names somebody who has no seat, so that no game has to."""
        if any(named not in self.names for named in references_in(action)):
            raise Refusal(Code.INVALID_TARGET, "There is no such player in this match.")

    def require_no_practice(self) -> None:
        """Refuses for a practice, which costs no allowance and must not become a real match."""
        if self.options.is_practice:
            reason = "A practice keeps its people and its options, and has no rematch."
            raise Refusal(Code.NOT_ALLOWED, reason)

    def require_own_people(self) -> None:
        self.require_no_practice()
        if self.season:
            reason = "This match's people and tokens are its season's."
            raise Refusal(Code.NOT_ALLOWED, reason, hint="Manage them there.")
