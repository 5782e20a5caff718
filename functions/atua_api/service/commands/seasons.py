"""What a season's host and members do."""

from abc import abstractmethod
from typing import ClassVar

from pydantic import Field, SerializeAsAny

from atua_api.service import access, credentials, in_season, keys
from atua_api.service.access import Visit
from atua_api.service.cycle import Command, Plan
from atua_api.service.runtime import Runtime
from atua_api.store import items, matches, seasons
from atua_api.store.heads import Head
from atua_api.store.items import Pointer
from atua_api.store.matches import MatchHead
from atua_api.store.seasons import SeasonHead
from atua_api.store.store import put
from atua_api.store.streams import Change
from atua_api.store.table import Key
from atua_engine.match import lobby
from atua_engine.match.state import Match, Step
from atua_engine.model import MatchId, PlayerId
from atua_engine.people import Person
from atua_engine.season import ledger, roster
from atua_engine.season import matches as season_matches
from atua_engine.season.state import Member, Season, SeasonStep

SeasonVisit = Visit[SeasonHead]


class SeasonCommand(Command):
    """One step of the engine."""

    reaches_matches: ClassVar[bool] = False
    only_replaces: ClassVar[bool] = False
    """It does nothing but replace a credential, which has a daily limit."""

    @abstractmethod
    def step(self, visit: SeasonVisit) -> SeasonStep: ...

    def replaces(self, visit: SeasonVisit) -> str | None:
        """The holder who gets a new credential."""
        return None

    def for_match(self, visit: SeasonVisit, match: Match) -> Step | None:
        """What it does to a match that is not yet settled, if it `reaches_matches`."""
        return None

    def plan(self, runtime: Runtime, visit: SeasonVisit) -> Plan:
        before = head = visit.head
        step = self.step(visit)
        granted: list[str] = [m.id for m in step.season.members[len(before.season.members) :]]
        if holder := self.replaces(visit):
            if self.only_replaces:
                head = credentials.count_replacement(head, holder, visit.now)
            head = credentials.replaced(runtime, head, holder)
            granted.append(holder)
        changes: list[Change[Head]] = []
        for summary in before.season.unsettled if self.reaches_matches else ():
            other = in_season.match_of(runtime, summary.id)
            if other.rules and (there := self.for_match(visit, other.match)):
                changes.append(matches.change(runtime.store, other, other, there, visit.now))
                step = season_matches.follow(step, there.match)
        return Plan([seasons.change(before, head, step, visit.now), *changes], granted)


class AddEntry(SeasonCommand):
    entry: ledger.NewEntry

    def step(self, visit: SeasonVisit) -> SeasonStep:
        return ledger.give_or_take(visit.head.season, self.entry)


class Give(SeasonCommand):
    gift: ledger.Gift

    def step(self, visit: SeasonVisit) -> SeasonStep:
        assert visit.viewer.player_id is not None
        access.require_may_name(visit, self.gift.to)
        return ledger.give(visit.head.season, visit.viewer.player_id, self.gift)


class AddMember(SeasonCommand):
    new: roster.NewMember

    def step(self, visit: SeasonVisit) -> SeasonStep:
        access.require_trust(visit, external_id=self.new.external_id)
        return roster.add(SeasonStep(visit.head.season), self.new)


class ReplaceSharedCredential(SeasonCommand):
    only_replaces = True

    holder: str

    def step(self, visit: SeasonVisit) -> SeasonStep:
        return SeasonStep(visit.head.season)

    def replaces(self, visit: SeasonVisit) -> str:
        return self.holder


class MemberCommand(SeasonCommand):
    member: str = Field(description="An id, or `external:` and one.")

    @abstractmethod
    def for_member(self, season: Season, member: Member) -> SeasonStep: ...

    def step(self, visit: SeasonVisit) -> SeasonStep:
        return self.for_member(visit.head.season, visit.head.season.member(self.member))


class RemoveMember(MemberCommand):
    def for_member(self, season: Season, member: Member) -> SeasonStep:
        return roster.remove(season, member)


class Eliminate(SeasonCommand):
    reaches_matches = True
    member: str
    heir: str | None

    def step(self, visit: SeasonVisit) -> SeasonStep:
        season = visit.head.season
        heir = None if self.heir is None else season.member(self.heir)
        return roster.eliminate(season, season.member(self.member), heir, visit.now)

    def for_match(self, visit: SeasonVisit, match: Match) -> Step | None:
        member = visit.head.season.member(self.member)
        return season_matches.after_elimination(match, member, visit.now)


class Reinstate(MemberCommand):
    reaches_matches = True

    def for_member(self, season: Season, member: Member) -> SeasonStep:
        return roster.reinstate(season, member)

    def for_match(self, visit: SeasonVisit, match: Match) -> Step | None:
        return season_matches.after_reinstatement(match, visit.head.season.member(self.member))


class SeatCommand(MemberCommand):
    """It also changes the member's seat in each match that is not yet settled."""

    reaches_matches = True

    @abstractmethod
    def for_seat(self, match: Match, seat: PlayerId) -> Step: ...

    def for_match(self, visit: SeasonVisit, match: Match) -> Step | None:
        seat = match.seats_of_members.get(visit.head.season.member(self.member).id)
        return self.for_seat(match, seat) if seat and seat not in match.dismissed else None


class RenameMember(SeatCommand):
    name: str

    def for_member(self, season: Season, member: Member) -> SeasonStep:
        return roster.rename(season, member, self.name)

    def for_seat(self, match: Match, seat: PlayerId) -> Step:
        return lobby.rename(match, seat, self.name)


class ReplaceMemberToken(SeatCommand):
    only_replaces = True

    def for_member(self, season: Season, member: Member) -> SeasonStep:
        return roster.replace_token(season, member)

    def for_seat(self, match: Match, seat: PlayerId) -> Step:
        return lobby.replace_token(match, seat)

    def replaces(self, visit: SeasonVisit) -> str:
        return visit.head.season.member(self.member).id


class SubstituteMember(ReplaceMemberToken):
    only_replaces = False
    person: Person

    def step(self, visit: SeasonVisit) -> SeasonStep:
        access.require_trust(visit, external_id=self.person.external_id)
        return super().step(visit)

    def for_member(self, season: Season, member: Member) -> SeasonStep:
        return roster.substitute(season, member, self.person)

    def for_seat(self, match: Match, seat: PlayerId) -> Step:
        return lobby.give_seat(match, seat, self.person)


class CreateMatch(Command):
    wanted: SerializeAsAny[season_matches.NewSeasonMatch]

    def plan(self, runtime: Runtime, visit: SeasonVisit) -> Plan:
        access.require_trust(visit, metadata=self.wanted.metadata)
        season, store, now = visit.head, runtime.store, visit.now
        quota = keys.count_a_descendant(store, season, now, by_key=visit.authority == "api_key")
        match_id = MatchId(runtime.new_id(MatchHead))
        made = season_matches.create(season.season, match_id, self.wanted, now)
        head = MatchHead(
            match=made.match,
            invitation=credentials.first_invitation(runtime, match_id),
            **season.lineage,
        )
        step = season_matches.follow(SeasonStep(season.season), made.match)
        pointer = put(Key(season.id, items.SEASON_MATCH + match_id), Pointer(stream_id=match_id))
        return Plan(
            [
                seasons.change(season, season, step, now),
                matches.change(store, None, head, made, now),
            ],
            also=[pointer, *quota],
            made=match_id,
        )
