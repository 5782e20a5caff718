"""The host's say over a season's people: who is in, who is out, and who holds each token."""

from collections.abc import Callable, Iterator

from pydantic import Field

from atua_api.operations import fields
from atua_api.operations.declaring import SEASON, Routes
from atua_api.operations.matches import TAKEN
from atua_api.operations.seats import NewName
from atua_api.operations.tokens import check_replacing
from atua_api.service.cycle import Done
from atua_api.service.visits import Visit, Who
from atua_api.service.work import Work
from atua_engine.errors import Code, passes
from atua_engine.game import Form
from atua_engine.game.fields import Choice, Number, Text
from atua_engine.model import Input, MemberId, Model
from atua_engine.people import MemberRef, Person
from atua_engine.season import ledger, roster
from atua_engine.season.roster import NewMember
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


def _name(visit: Visit, title: str) -> Text:
    return fields.person_name(title, (member.name for member in visit.season.members))


def _of_member(check: Callable[[Season, Member], None]) -> Callable[[Visit, str], None]:
    """Makes a bar of one of the engine's checks."""
    return lambda visit, named: check(visit.season, visit.season.member(named))


@routes.add(
    f"POST {SEASON}/members",
    Who.HOST,
    bar=lambda visit: roster.check_adding(visit.season),
    form=lambda visit: Form(
        "Add a member",
        {
            "name": _name(visit, "New member's name"),
            "garnets": Number("Garnets to start with", 0, ledger.MAX_AMOUNT),
        },
        optional=["garnets"],
    ),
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


def _eliminate_forms(visit: Visit) -> Iterator[Form]:
    season = visit.season
    wins = " The other member then wins the season." if len(season.still_in) == 2 else ""
    confirm = f"Put them out of the season? They also lose any seat in a lobby.{wins}"
    can_go = [each for each in season.members if passes(roster.check_elimination, season, each)]
    can_bequeath = [(m.id, m.called) for m in can_go if passes(roster.check_heir, season, m)]
    heirs = ((member.id, member.called) for member in season.still_in)
    asked = {"heir": Choice("Who gets their garnets, if anybody", heirs)}
    if len(can_bequeath) == len(can_go):
        yield Form("Eliminate", asked, ["heir"], confirm=confirm)
        return
    yield Form("Eliminate", confirm=confirm)
    if can_bequeath:
        asked["member_id"] = Choice("Who", can_bequeath)
        yield Form("Eliminate, with an heir", asked, ["heir"], confirm=confirm)


def _check_elimination(visit: Visit, named: str) -> None:
    roster.check_elimination(visit.season, visit.season.member(named))
    roster.count_elimination(visit.season, visit.now)


@routes.add(
    f"POST {_MEMBER}/eliminate",
    Who.HOST,
    bar=_check_elimination,
    form=_eliminate_forms,
    refusals=(Code.NOT_ALLOWED, Code.GARNETS_IN_PLAY, Code.RATE_LIMITED),
)
def eliminate_member(visit: Visit, member_id: str, body: Elimination) -> SeasonStep:
    """Put a member out

    They stay on as a watcher, and lose any seat in a lobby. Neither the winner nor a player of a
    match that is under way can be put out.
    """
    season = visit.season
    heir = None if body.heir is None else season.member(body.heir)
    return roster.eliminate(season, season.member(member_id), heir, visit.now)


@routes.add(
    f"POST {_MEMBER}/reinstate",
    Who.HOST,
    bar=_of_member(roster.check_reinstatement),
    form=lambda visit: Form(
        "Reinstate",
        confirm="Bring them back in? The season then has no winner."
        if visit.season.winner
        else None,
    ),
    refusals=(Code.NOT_ALLOWED,),
)
def reinstate_member(visit: Visit, member_id: str) -> SeasonStep:
    """Bring a member back in

    What an heir got stays with the heir.
    """
    return roster.reinstate(visit.season, visit.season.member(member_id))


@routes.add(
    f"DELETE {_MEMBER}",
    Who.HOST,
    bar=_of_member(roster.check_removal),
    form=lambda visit: Form("Remove", confirm="Remove them for good?"),
    refusals=(Code.NOT_ALLOWED,),
)
def remove_member(visit: Visit, member_id: str) -> SeasonStep:
    """Remove a member who never played and holds nothing"""
    return roster.remove(visit.season, visit.season.member(member_id))


@routes.add(
    f"PATCH {_MEMBER}",
    Who.HOST,
    bar=lambda visit, _: roster.check_change(visit.season),
    form=lambda visit: Form("Rename", {"name": _name(visit, "New name")}),
    refusals=(*TAKEN, Code.NOT_ALLOWED),
)
def rename_member(visit: Visit, member_id: str, body: NewName) -> SeasonStep:
    """Rename a member, also in the unsettled matches"""
    return roster.rename(visit.season, visit.season.member(member_id), body.name)


@routes.add(
    f"POST {_MEMBER}/substitute",
    Who.HOST,
    bar=lambda visit, _: roster.check_change(visit.season),
    form=lambda visit: Form(
        "Substitute",
        {"name": _name(visit, "Substitute's name")},
        confirm="Give away this place, with its holdings and seats? Its old link stops working.",
    ),
    answer=admitted,
    refusals=(*TAKEN, Code.NOT_ALLOWED),
)
def substitute_member(visit: Visit, work: Work, member_id: str, body: Person) -> SeasonStep:
    """Give a member's place to somebody else

    They take over the holdings, and the seats in unsettled matches. The old token dies.
    """
    visit.require_trust(external_id=body.external_id)
    member = visit.season.member(member_id)
    work.replace_credential(member.id, counted=False)
    return roster.substitute(visit.season, member, body)


@routes.add(
    f"POST {_MEMBER}/token",
    Who.HOST,
    bar=lambda visit, named: check_replacing(visit, visit.season.member(named).id),
    form=lambda visit: Form("New link", confirm="Stop their old link working? Everybody is told."),
    answer=admitted,
    refusals=(Code.RATE_LIMITED,),
)
def replace_member_token(visit: Visit, work: Work, member_id: str) -> SeasonStep:
    """Replace a member's token, in every match too"""
    member = visit.season.member(member_id)
    work.replace_credential(member.id)
    return roster.replace_token(visit.season, member)
