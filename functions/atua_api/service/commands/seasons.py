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
    """Even a commit that changes nothing there tells the followers whose token has died."""

    @abstractmethod
    def step(self, visit: SeasonVisit) -> SeasonStep: ...

    def replaces(self, visit: SeasonVisit) -> str | None:
        """The holder who gets a new credential."""
        return None

    def for_match(self, visit: SeasonVisit, match: Match) -> Step:
        """What it does to a match that is not yet settled, if it `reaches_matches`."""
        return Step(match)

    def plan(self, runtime: Runtime, visit: SeasonVisit) -> Plan:
        before = head = visit.head
        step = self.step(visit)
        granted: list[str] = [m.id for m in step.season.members[len(before.season.members) :]]
        if holder := self.replaces(visit):
            head = credentials.replaced(runtime, head, holder)
            granted.append(holder)
        changes: list[Change[Head]] = [seasons.change(before, head, step, visit.now)]
        for summary in before.season.unsettled if self.reaches_matches else ():
            other = in_season.match_of(runtime, summary.id)
            if other.rules:
                there = self.for_match(visit, other.match)
                changes.append(matches.change(runtime.store, other, other, there, visit.now))
        return Plan(changes, granted)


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
    reaches_matches = True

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
    reaches_matches = True

    def for_member(self, season: Season, member: Member) -> SeasonStep:
        return roster.remove(season, member)


class Eliminate(MemberCommand):
    heir: str | None

    def for_member(self, season: Season, member: Member) -> SeasonStep:
        return roster.eliminate(
            season, member, None if self.heir is None else season.member(self.heir)
        )


class Reinstate(MemberCommand):
    def for_member(self, season: Season, member: Member) -> SeasonStep:
        return roster.reinstate(season, member)


class SeatCommand(MemberCommand):
    """It also changes the member's seat in each match that is not yet settled."""

    reaches_matches = True

    @abstractmethod
    def for_seat(self, match: Match, seat: PlayerId) -> Step: ...

    def for_match(self, visit: SeasonVisit, match: Match) -> Step:
        assert match.season is not None
        member, members = visit.head.season.member(self.member), match.season.members
        seat = next((p.id for p in match.present if members[p.id] == member.id), None)
        return self.for_seat(match, seat) if seat else Step(match)


class RenameMember(SeatCommand):
    name: str

    def for_member(self, season: Season, member: Member) -> SeasonStep:
        return roster.rename(season, member, self.name)

    def for_seat(self, match: Match, seat: PlayerId) -> Step:
        return lobby.rename(match, seat, self.name)


class ReplaceMemberToken(SeatCommand):
    def for_member(self, season: Season, member: Member) -> SeasonStep:
        return roster.replace_token(season, member)

    def for_seat(self, match: Match, seat: PlayerId) -> Step:
        return lobby.replace_token(match, seat)

    def replaces(self, visit: SeasonVisit) -> str:
        return visit.head.season.member(self.member).id


class SubstituteMember(ReplaceMemberToken):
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
            also=[
                pointer,
                *keys.count_a_descendant(store, season, now, by_key=visit.authority == "api_key"),
            ],
            made=match_id,
        )
