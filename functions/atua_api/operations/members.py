"""The host's say over a season's people: who is in, who is out, and who holds each token."""

from datetime import datetime

from pydantic import Field, StrictBool

from atua_api.operations.declaring import SEASON, Routes
from atua_api.operations.matches import TAKEN
from atua_api.operations.tokens import check_replacing
from atua_api.service.cycle import Done
from atua_api.service.visits import Visit, Who
from atua_api.service.work import Work
from atua_engine.controls import of_season as forms
from atua_engine.controls.of_match import NEW_LINK
from atua_engine.errors import Code
from atua_engine.game import Form
from atua_engine.model import Input, MemberId, Model
from atua_engine.people import MemberRef, Person
from atua_engine.season import roster
from atua_engine.season.roster import MemberChanges, NewMember
from atua_engine.season.state import Member, Season, SeasonStep
from atua_engine.season.views import SeasonView

routes = Routes("Members")
_MEMBER = SEASON + "/members/{member_id}"


class Admitted(Model):
    season: SeasonView
    member_id: MemberId
    token: str


def admitted(done: Done) -> Admitted:
    [(member_id, token)] = done.granted.items()
    return Admitted(season=done.visit.view(), member_id=MemberId(member_id), token=token)


@routes.add(
    f"POST {SEASON}/members",
    Who.HOST,
    bar=roster.check_adding,
    form=forms.add_member,
    group="people",
    answer=admitted,
    status=201,
    refusals=(Code.MATCH_FULL, *TAKEN, Code.NOT_ALLOWED),
)
def add_member(visit: Visit, body: NewMember) -> SeasonStep:
    """Add a member"""
    visit.require_trust(external_id=body.external_id)
    return roster.add(SeasonStep(visit.season), body)


class Elimination(Input):
    heir: MemberRef | None = Field(None, description="The member who gets their garnets.")
    tied: StrictBool = Field(False, description="Share the place of whoever went out last.")


def _check_elimination(
    season: Season, member: Member, now: datetime, body: Elimination | None
) -> None:
    if body and body.heir:
        roster.check_heir(season, member)
    roster.check_elimination(season, member)
    roster.count_elimination(season, now)


@routes.add(
    f"POST {_MEMBER}/eliminate",
    Who.HOST,
    bar=_check_elimination,
    form=forms.eliminate,
    refusals=(Code.NOT_ALLOWED, Code.GARNETS_IN_PLAY, Code.RATE_LIMITED),
)
def eliminate_member(season: Season, work: Work, member: Member, body: Elimination) -> None:
    """Put a member out

    They stay on as a watcher, and lose any seat in a lobby. Neither the winner nor a player of a
    match that is under way can be put out. Naming an heir first settles their matches that have
    ended.
    """
    heir = None if body.heir is None else season.member(body.heir).id
    work.season.eliminate(member.id, heir, tied=body.tied)


@routes.add(
    f"POST {_MEMBER}/reinstate",
    Who.HOST,
    bar=roster.check_reinstatement,
    form=forms.reinstate,
    refusals=(Code.NOT_ALLOWED,),
)
def reinstate_member(season: Season, member: Member) -> SeasonStep:
    """Bring a member back in

    What an heir got stays with the heir.
    """
    return roster.reinstate(season, member)


@routes.add(
    f"DELETE {_MEMBER}",
    Who.HOST,
    bar=roster.check_removal,
    form=Form("Remove", confirm="Remove them for good?"),
    refusals=(Code.NOT_ALLOWED,),
)
def remove_member(season: Season, member: Member) -> SeasonStep:
    """Remove a member who never played and holds nothing"""
    return roster.remove(season, member)


@routes.add(
    f"PATCH {_MEMBER}",
    Who.HOST,
    bar=roster.check_change,
    form=forms.change_member,
    refusals=(*TAKEN, Code.NOT_ALLOWED),
)
def rename_member(season: Season, member: Member, body: MemberChanges) -> SeasonStep:
    """Rename or label a member

    A new name also reaches the unsettled matches.
    """
    return roster.change(season, member, body)


@routes.add(
    f"POST {_MEMBER}/substitute",
    Who.HOST,
    bar=roster.check_change,
    form=forms.substitute,
    answer=admitted,
    refusals=(*TAKEN, Code.NOT_ALLOWED),
)
def substitute_member(visit: Visit, work: Work, member: Member, body: Person) -> SeasonStep:
    """Give a member's place to somebody else

    They take over the holdings, and the seats in unsettled matches. The old token stops working.
    """
    visit.require_trust(external_id=body.external_id)
    work.replace_credential(member.id, counted=False)
    return roster.substitute(visit.season, member, body)


@routes.add(
    f"POST {_MEMBER}/token",
    Who.HOST,
    bar=lambda visit, member: check_replacing(visit, member.id),
    form=NEW_LINK,
    answer=admitted,
    refusals=(Code.RATE_LIMITED,),
)
def replace_member_token(season: Season, work: Work, member: Member) -> SeasonStep:
    """Replace a member's token, in every match too"""
    work.replace_credential(member.id)
    return roster.replace_token(season, member)
