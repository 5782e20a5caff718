"""What the commands on a match share."""

from abc import abstractmethod
from functools import partial
from typing import ClassVar, TypeVar

from atua_api.service import access, credentials, saving
from atua_api.service.access import Visit
from atua_api.service.cycle import Command, Plan
from atua_api.service.runtime import Runtime
from atua_api.store.matches import MatchHead
from atua_engine.game import Action
from atua_engine.match.state import Step
from atua_engine.people import with_player_ids

MatchVisit = Visit[MatchHead]


A = TypeVar("A", bound=Action)


def with_seats_named(visit: MatchVisit, action: A) -> A:
    """Gives the action with a player's id in place of each member's id and `external:` one."""
    return with_player_ids(action, partial(access.seat_named, visit))


class MatchCommand(Command):
    """One step of the engine."""

    is_about_people: ClassVar[bool] = False
    """In a season's match, that is for the season to do."""
    only_replaces: ClassVar[bool] = False
    """It does nothing but replace a credential, which has a daily limit."""

    @abstractmethod
    def step(self, runtime: Runtime, visit: MatchVisit) -> Step: ...

    def replaces(self, visit: MatchVisit) -> str | None:
        """The holder who gets a new credential."""
        return None

    def plan(self, runtime: Runtime, visit: MatchVisit) -> Plan:
        before = head = visit.head
        if self.is_about_people:
            before.match.require_own_people()
        step = self.step(runtime, visit)
        granted: list[str] = [p.id for p in step.match.players[len(before.match.players) :]]
        if holder := self.replaces(visit):
            if self.only_replaces:
                head = credentials.count_replacement(head, holder, visit.now)
            head = credentials.replaced(runtime, head, holder)
            granted.append(holder)
            taken = [seat for seat in head.taken_by_blind_host if seat != holder]
            if visit.viewer.blind and holder in head.people and head.match.rules.seats_hold_secrets:
                taken.append(holder)
            head = head.but(taken_by_blind_host=tuple(taken))
        return Plan(saving.changes(runtime, before, head, step, visit.now), granted)
