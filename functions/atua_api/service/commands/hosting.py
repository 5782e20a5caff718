"""The host's say over the match: the start, the clock, mistakes and the end."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from pydantic import AwareDatetime, Field, SerializeAsAny, StrictInt, field_validator

from atua_api.service import access, history, in_season, saving
from atua_api.service.commands.base import MatchCommand, MatchVisit, with_seats_named
from atua_api.service.cycle import Command, Plan
from atua_api.service.runtime import Runtime
from atua_api.store import matches
from atua_engine.game.shapes import RoundAction, RoundNumber
from atua_engine.match import briefing, clock, ending, host_actions, lobby, options, replay, rounds
from atua_engine.match.options import MatchChanges
from atua_engine.match.state import Step
from atua_engine.text import Sentence


class Start(MatchCommand):
    seats: StrictInt | None = Field(None, ge=2, le=100, description="To play with fewer.")

    def step(self, runtime: Runtime, visit: MatchVisit) -> Step:
        return lobby.start(visit.head.match, self.seats, runtime.rng, visit.now)

    def plan(self, runtime: Runtime, visit: MatchVisit) -> Plan:
        if visit.head.season_id:
            return Plan(in_season.start(runtime, visit.head, self.seats, runtime.rng, visit.now))
        return super().plan(runtime, visit)


class CloseRound(MatchCommand):
    round: RoundNumber
    headline: str | None = Field(
        None,
        description="From the briefing that the host saw. If it has changed, as when a statement"
        " has just been announced, this is refused as `wrong_round`.",
    )

    def step(self, runtime: Runtime, visit: MatchVisit) -> Step:
        step = rounds.close_by_host(visit.head.match, self.round, visit.now)
        if self.headline is not None:
            briefing.require_headline(visit.head.match, visit.viewer, self.headline)
        return step


class ChangeMatch(MatchCommand):
    changes: MatchChanges

    def step(self, runtime: Runtime, visit: MatchVisit) -> Step:
        access.require_trust(visit, metadata=self.changes.metadata)
        return options.change(visit.head.match, self.changes, visit.now)


class Pause(MatchCommand):
    def step(self, runtime: Runtime, visit: MatchVisit) -> Step:
        return clock.pause(visit.head.match, visit.now)


class Resume(MatchCommand):
    def step(self, runtime: Runtime, visit: MatchVisit) -> Step:
        return clock.resume(visit.head.match, visit.now)


class MoveDeadline(MatchCommand):
    round: RoundNumber
    deadline: AwareDatetime = Field(description="With its offset; in the future, within a year.")

    @field_validator("deadline", mode="before")
    @classmethod
    def _written_out(cls, typed: Any) -> datetime:
        try:  # pydantic alone would also take a number, and guess its unit.
            return datetime.fromisoformat(typed.strip().upper())
        except (AttributeError, ValueError):
            raise ValueError("must be a time such as 2027-01-05T20:00:00+01:00") from None

    def step(self, runtime: Runtime, visit: MatchVisit) -> Step:
        return clock.move_deadline(visit.head.match, self.round, self.deadline, visit.now)


class Reopen(MatchCommand):
    round: RoundNumber
    reason: Sentence

    def step(self, runtime: Runtime, visit: MatchVisit) -> Step:
        before, blind = history.before_last_close(runtime, visit.head), visit.viewer.blind
        return rounds.reopen(
            visit.head.match, self.round, self.reason, before, visit.now, blind=blind
        )


class Finish(MatchCommand):
    def step(self, runtime: Runtime, visit: MatchVisit) -> Step:
        return rounds.finish(visit.head.match)


class Settle(MatchCommand):
    def step(self, runtime: Runtime, visit: MatchVisit) -> Step:
        return ending.settle(visit.head.match)


class HostAct(MatchCommand):
    action: SerializeAsAny[RoundAction]

    def step(self, runtime: Runtime, visit: MatchVisit) -> Step:
        action = with_seats_named(visit, self.action)
        return host_actions.act(visit.head.match, action, visit.now, blind=visit.viewer.blind)


class Reveal(Command):
    def plan(self, runtime: Runtime, visit: MatchVisit) -> Plan:
        head = visit.head
        whole = replay.reveal(head.match, history.closed_rounds(runtime, head))
        first = replace(whole, notices=matches.fitting_one_commit(whole.notices))
        after = head.but(untold=len(whole.notices) - len(first.notices))
        return Plan(saving.changes(runtime, head, after, first, visit.now))
