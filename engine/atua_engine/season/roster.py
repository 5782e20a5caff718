"""Opening a season, and who is in it."""

from datetime import datetime
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StrictBool, StrictInt

from atua_engine import hosts
from atua_engine.allowances import ByteAllowance, DailyCounts
from atua_engine.assets import GARNETS
from atua_engine.errors import Code, Refusal
from atua_engine.events import public
from atua_engine.hosts import NewHosts
from atua_engine.match.options import Metadata
from atua_engine.model import Input, MemberId, SeasonId
from atua_engine.people import Person, Room, require_distinct
from atua_engine.season import events, ledger
from atua_engine.season.state import Member, Season, SeasonStep
from atua_engine.text import Name, trimmed

MAX_MEMBERS = 50
MAX_ROSTER_CHANGES = 2000
ELIMINATIONS_A_DAY = 100


def _blank_as_empty(typed: object) -> object:
    return trimmed(typed) if isinstance(typed, str) else typed


class NewMember(Person):
    garnets: StrictInt | None = Field(default=None, ge=0, le=ledger.MAX_AMOUNT)


class MemberChanges(Input):
    """Fields that are left out stay unchanged."""

    name: Name | None = None
    label: Annotated[Name | Literal[""], BeforeValidator(_blank_as_empty)] | None = Field(
        None, description="A few public words, such as Immune. An empty one clears it."
    )


class NewSeason(Input):
    name: Name
    members: tuple[NewMember, ...] = Field((), max_length=MAX_MEMBERS)
    open_holdings: StrictBool = Field(False, description="Show everybody each holding and entry.")
    metadata: Metadata | None = None
    hosts: tuple[Person, ...] = NewHosts
    room: Room | None = None


def create(
    season_id: SeasonId, wanted: NewSeason, now: datetime, *, from_publishable_key: bool = False
) -> SeasonStep:
    season = Season(
        id=season_id,
        name=wanted.name,
        created_at=now,
        open_holdings=wanted.open_holdings,
        metadata=wanted.metadata or {},
        room=wanted.room,
        allowance=ByteAllowance() if from_publishable_key else None,
    )
    step = SeasonStep(season).telling(public(events.SeasonCreated(name=season.name)))
    for person in wanted.hosts:
        step = hosts.add(step, person)
    for member in wanted.members:
        step = add(step, member)
    return step


def require_open_to_guests(season: Season) -> None:  # L6
    if not season.takes_guests:
        raise Refusal(
            Code.WRONG_STATUS, "The season is under way.", hint="Ask its host for a place."
        )


def check_adding(season: Season) -> None:
    _require_no_winner(season)
    if len(season.members) >= MAX_MEMBERS:
        raise Refusal(Code.MATCH_FULL, f"A season can have {MAX_MEMBERS} members.")
    check_change(season)


def add(step: SeasonStep, new: NewMember) -> SeasonStep:
    season = step.season
    check_adding(season)
    require_distinct(new, season.members)
    season.hosts.check_player(new.name, new.external_id)
    number = season.members_ever + 1
    member = Member(id=MemberId(f"u{number}"), name=new.name, external_id=new.external_id)
    step = step.changing(members=(*season.members, member), members_ever=number)
    step = _changed(step, events.MemberJoined(member_id=member.id, name=member.name))
    return ledger.enter(step, member.id, GARNETS, new.garnets or 0, "Opening balance")


def check_removal(season: Season, member: Member) -> None:  # L5
    _require_no_winner(season)
    check_change(season)
    is_seated = any(member.id in match.seats.values() for match in season.matches)
    if member.has_played or is_seated or member.holdings:
        raise Refusal(
            Code.NOT_ALLOWED,
            f"{member.called} has had a seat in a match, or holds something.",
            hint="Eliminate them instead.",
        )


def remove(season: Season, member: Member) -> SeasonStep:
    check_removal(season, member)
    step = _no_longer_out(season, member)
    rest = tuple(other for other in step.season.members if other.id != member.id)
    told = events.MemberRemoved(member_id=member.id, name=member.name)
    return _changed(step.changing(members=rest), told)


def change(season: Season, member: Member, changes: MemberChanges) -> SeasonStep:
    step, name = SeasonStep(season), changes.name or member.name
    if changes.name is not None:
        require_distinct(Person(name=name), [m for m in season.members if m.id != member.id])
        renamed = events.MemberRenamed(member_id=member.id, name=name, previous_name=member.name)
        step = _changed(step, renamed)
    label = member.label if changes.label is None else changes.label or None
    if label != member.label:
        step = _changed(step, events.MemberLabelled(member_id=member.id, name=name, label=label))
    return step.with_member(member.but(name=name, label=label))


def substitute(season: Season, member: Member, person: Person) -> SeasonStep:
    require_distinct(person, [other for other in season.members if other.id != member.id])
    season.hosts.check_player(person.name, person.external_id)
    told = events.MemberSubstituted(
        member_id=member.id, name=person.name, previous_name=member.name
    )
    successor = member.but(**dict(person), substitutions=member.substitutions + 1)
    return _changed(_handing_over(season, member).with_member(successor), told)


def replace_token(season: Season, member: Member) -> SeasonStep:
    told = events.MemberTokenReplaced(member_id=member.id, name=member.name)
    return _handing_over(season, member).telling(public(told))


def _handing_over(season: Season, member: Member) -> SeasonStep:
    allowance = season.allowance and season.allowance.handed_over(member.id)
    return SeasonStep(season.but(allowance=allowance))


def check_elimination(season: Season, member: Member) -> None:  # L5
    if member.id in season.out:
        raise Refusal(Code.NOT_ALLOWED, f"{member.called} is already out.")
    if len(season.still_in) == 1:
        raise Refusal(Code.NOT_ALLOWED, f"{member.called} is the last member in.")
    for match in season.matches:
        is_playing = match.status == "active" and member.id not in match.removed
        if is_playing and member.id in match.seats.values():
            raise Refusal(
                Code.NOT_ALLOWED,
                f"{member.called} sits in a match that is under way.",
                hint="Eliminate them when it is over.",
            )


def check_heir(season: Season, member: Member) -> None:
    """Refuses to pass on a member's garnets while a match that they were in is still running."""
    for match in season.unsettled:
        if match.status == "active" and member.id in match.seats.values():
            raise Refusal(
                Code.GARNETS_IN_PLAY,
                f"What {member.called} leaves depends on a match that is under way.",
                hint="Name their heir when it is over.",
            )


def count_elimination(season: Season, now: datetime) -> DailyCounts:
    too_many = f"A host can eliminate {ELIMINATIONS_A_DAY} times a day."
    return season.today.plus_one("eliminations", now, limit=ELIMINATIONS_A_DAY, refusal=too_many)


def eliminate(
    season: Season, member: Member, heir: Member | None, now: datetime, *, tied: bool = False
) -> SeasonStep:
    if tied and not season.out:
        raise Refusal(Code.NOT_ALLOWED, "Nobody has gone out yet, so there is no place to share.")
    if heir:
        check_heir(season, member)
    check_elimination(season, member)
    today = count_elimination(season, now)
    after = season.but(out=(*season.out, member.id), has_begun=True, today=today)
    if heir and heir.id in after.out:
        raise Refusal(Code.NOT_ALLOWED, "An heir must be another member who is still in.")
    step, left = SeasonStep(after).with_member(member.but(tied=tied)), after.still_in
    told = events.MemberEliminated(
        member_id=member.id,
        name=member.name,
        place=step.season.place(member.id) or 0,
        winner=left[0].name if len(left) == 1 else None,
    )
    step = step.telling(public(told))
    if heir is None:
        return step
    garnets = member.holdings.get(GARNETS, 0)
    step = ledger.enter(step, member.id, GARNETS, -garnets, f"Left to {heir.called}")
    return ledger.enter(step, heir.id, GARNETS, garnets, f"Left by {member.called}")


def check_reinstatement(season: Season, member: Member) -> None:
    if member.id not in season.out:
        raise Refusal(Code.NOT_ALLOWED, f"{member.called} is not out.")


def reinstate(season: Season, member: Member) -> SeasonStep:
    check_reinstatement(season, member)
    told = events.MemberReinstated(member_id=member.id, name=member.name)
    return _no_longer_out(season, member).telling(public(told))


def _no_longer_out(season: Season, member: Member) -> SeasonStep:
    step = SeasonStep(season.but(out=tuple(other for other in season.out if other != member.id)))
    next_out = dict(pairwise(season.out)).get(member.id)
    if next_out and not member.tied:  # They must not come to share an earlier member's place.
        step = step.with_member(season.member(next_out).but(tied=False))
    return step.with_member(member.but(tied=False))


def _require_no_winner(season: Season) -> None:  # L6
    if season.winner:
        raise Refusal(Code.NOT_ALLOWED, f"{season.winner.called} has won, so the roster is final.")


def check_change(season: Season) -> None:
    if season.roster_changes >= MAX_ROSTER_CHANGES:
        raise Refusal(
            Code.NOT_ALLOWED, f"A season's roster can change {MAX_ROSTER_CHANGES:,} times."
        )


def _changed(step: SeasonStep, told: events.AboutMember) -> SeasonStep:
    check_change(step.season)
    return step.changing(roster_changes=step.season.roster_changes + 1).telling(public(told))
