"""A season's people, and who holds which credential."""

from pydantic import Field

from atua_api.http.calls import Call, SeasonCall
from atua_api.http.operations import Routes
from atua_api.http.routes.seasons import view_after
from atua_api.http.routes.seats import NewJoinCode, NewName, NewToken
from atua_api.service import credentials, season_queries
from atua_api.service.commands import seasons as commands
from atua_api.service.cycle import Done
from atua_api.store import items
from atua_api.store.seasons import SeasonHead
from atua_engine.model import Input, MemberId, Model
from atua_engine.people import Person, PlayerRef
from atua_engine.season.roster import NewMember
from atua_engine.season.views import SeasonView

routes = Routes("Members", "/v1/seasons/{season_id}")

_TAKEN = ("name_taken", "external_id_taken", "not_allowed")


class Admitted(Model):
    season: SeasonView
    member_id: MemberId
    token: str


class Elimination(Input):
    heir: PlayerRef | None = Field(None, description="The member who gets their garnets.")


def admitted(call: Call, done: Done[SeasonHead]) -> Admitted:
    [(member_id, token)] = done.granted.items()
    return Admitted(
        season=season_queries.view(call.runtime, done.visit),
        member_id=MemberId(member_id),
        token=token,
    )


@routes.add("POST /members", "host", status=201, refusals=("match_full", *_TAKEN))
def add_member(call: SeasonCall, body: NewMember) -> Admitted:
    """Add a member"""
    return admitted(call, call.execute(commands.AddMember(new=body)))


@routes.add("DELETE /members/{member_id}", "host", refusals=("not_allowed",))
def remove_member(call: SeasonCall) -> SeasonView:
    """Remove a member who never played and holds nothing"""
    return view_after(call, commands.RemoveMember(member=call.path["member_id"]))


@routes.add("PATCH /members/{member_id}", "host", refusals=_TAKEN)
def rename_member(call: SeasonCall, body: NewName) -> SeasonView:
    """Rename a member, also in the unsettled matches"""
    return view_after(call, commands.RenameMember(member=call.path["member_id"], name=body.name))


@routes.add("POST /members/{member_id}/substitute", "host", refusals=_TAKEN)
def substitute_member(call: SeasonCall, body: Person) -> Admitted:
    """Give a member's place to somebody else

    They take over the holdings, and the seats in unsettled matches. The old token dies.
    """
    return admitted(
        call, call.execute(commands.SubstituteMember(member=call.path["member_id"], person=body))
    )


@routes.add("POST /members/{member_id}/token", "host", refusals=("rate_limited",))
def replace_member_token(call: SeasonCall) -> Admitted:
    """Replace a member's token, in every match too"""
    return admitted(call, call.execute(commands.ReplaceMemberToken(member=call.path["member_id"])))


@routes.add(
    "POST /members/{member_id}/eliminate",
    "host",
    refusals=("not_allowed", "garnets_in_play", "rate_limited"),
)
def eliminate_member(call: SeasonCall, body: Elimination) -> SeasonView:
    """Put a member out

    They stay on as a watcher, and lose any seat in a lobby. Neither the winner nor a player of a
    match that is under way can be put out.
    """
    return view_after(call, commands.Eliminate(member=call.path["member_id"], heir=body.heir))


@routes.add("POST /members/{member_id}/reinstate", "host", refusals=("not_allowed",))
def reinstate_member(call: SeasonCall) -> SeasonView:
    """Bring a member back in

    What an heir got stays with the heir.
    """
    return view_after(call, commands.Reinstate(member=call.path["member_id"]))


@routes.add("GET /spectator-token", "host")
def get_season_spectator_token(call: SeasonCall) -> NewToken:
    """Get the season's spectator token as it is now"""
    return NewToken(token=credentials.of(call.runtime, call.visit.head, items.SPECTATOR))


@routes.add("POST /spectator-token", "host", refusals=("rate_limited",))
def replace_season_spectator_token(call: SeasonCall) -> NewToken:
    """Replace the season's spectator token"""
    return NewToken(token=_replaced(call, items.SPECTATOR))


@routes.add("POST /host-token", "key", refusals=("rate_limited",))
def replace_season_host_token(call: SeasonCall) -> NewToken:
    """Replace the season's host token"""
    return NewToken(token=_replaced(call, items.HOST))


@routes.add("POST /join-code", "host", refusals=("rate_limited",))
def replace_season_join_code(call: SeasonCall) -> NewJoinCode:
    """Replace the season's join code"""
    return NewJoinCode(join_code=_replaced(call, items.GUESTS))


def _replaced(call: SeasonCall, holder: str) -> str:
    return call.execute(commands.ReplaceSharedCredential(holder=holder)).granted[holder]
