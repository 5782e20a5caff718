"""Who sits where, and who holds which credential. `player` is an id, or `external:` and one."""

from pydantic import SerializeAsAny

from atua_api.service import in_season, saving
from atua_api.service.access import require_trust, seat_named
from atua_api.service.commands.base import MatchCommand, MatchVisit
from atua_api.service.cycle import Command, Plan
from atua_api.service.runtime import Runtime
from atua_api.store import items
from atua_engine.errors import Refusal
from atua_engine.game import Entry
from atua_engine.match import lobby
from atua_engine.match.state import Step
from atua_engine.model import PlayerId
from atua_engine.people import Person
from atua_engine.season import matches as season_matches


class AddPlayer(MatchCommand):
    is_about_people = True

    entry: SerializeAsAny[Entry]

    def step(self, runtime: Runtime, visit: MatchVisit) -> Step:
        require_trust(visit, external_id=self.entry.external_id)
        return lobby.add_player(visit.head.match, self.entry)


class SeatMember(Command):
    member: str

    def plan(self, runtime: Runtime, visit: MatchVisit) -> Plan:
        head, season = visit.head, in_season.season_of(runtime, visit.head).season
        step = season_matches.seat(season, head.match, season.member(self.member))
        return Plan(saving.changes(runtime, head, head, step, visit.now))


class RemovePlayer(MatchCommand):
    player: str

    def step(self, runtime: Runtime, visit: MatchVisit) -> Step:
        match, seat = visit.head.match, seat_named(visit, self.player)
        if visit.viewer.role == "host" and match.season and match.status == "lobby":
            return season_matches.unseat(match, seat, visit.now)
        if visit.viewer.role == "host":
            return lobby.remove_player(match, seat, visit.authority, visit.now)
        if seat != visit.viewer.player_id:
            raise Refusal("forbidden", "Only the host can remove another player.")
        return lobby.leave(match, seat)

    def replaces(self, visit: MatchVisit) -> str | None:
        """Or they could come straight back in."""
        match = visit.head.match
        return items.GUESTS if match.status == "active" and match.takes_guests else None


class Rename(MatchCommand):
    is_about_people = True

    player: str
    name: str

    def step(self, runtime: Runtime, visit: MatchVisit) -> Step:
        return lobby.rename(visit.head.match, seat_named(visit, self.player), self.name)


class Substitute(MatchCommand):
    is_about_people = True

    player: str
    person: Person

    def step(self, runtime: Runtime, visit: MatchVisit) -> Step:
        require_trust(visit, external_id=self.person.external_id)
        return lobby.substitute(visit.head.match, self.replaces(visit), self.person)

    def replaces(self, visit: MatchVisit) -> PlayerId:
        return seat_named(visit, self.player)


class ReplacePlayerToken(MatchCommand):
    is_about_people = only_replaces = True

    player: str

    def step(self, runtime: Runtime, visit: MatchVisit) -> Step:
        return lobby.replace_token(visit.head.match, self.replaces(visit))

    def replaces(self, visit: MatchVisit) -> PlayerId:
        return seat_named(visit, self.player)


class ReplaceSharedCredential(MatchCommand):
    is_about_people = only_replaces = True

    holder: str

    def step(self, runtime: Runtime, visit: MatchVisit) -> Step:
        if self.holder == items.GUESTS and not visit.head.match.takes_guests:
            visit.head.match.require("lobby")
        return Step(visit.head.match)

    def replaces(self, visit: MatchVisit) -> str:
        return self.holder
