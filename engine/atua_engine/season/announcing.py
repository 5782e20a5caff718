"""The host's messages to a season's members, and changes to the season itself."""

from collections.abc import Sequence

from pydantic import Field, StrictBool

from atua_engine import allowances
from atua_engine.errors import Code, Refusal
from atua_engine.events import addressed, public
from atua_engine.match.options import MAX_EDITS, Metadata
from atua_engine.model import Input, MemberId
from atua_engine.people import MemberRef, Room
from atua_engine.season.events import AnnouncementMade, SeasonRenamed
from atua_engine.season.roster import MAX_MEMBERS
from atua_engine.season.state import Season, SeasonStep
from atua_engine.text import Message, Name

MAX_ANNOUNCEMENTS = 5000


class Announcement(Input):
    text: Message
    to: tuple[MemberRef, ...] | None = Field(
        None, min_length=1, max_length=MAX_MEMBERS, description="Without it, everybody is told."
    )
    together: StrictBool = Field(False, description="Let the recipients know who else got it.")


class SeasonChanges(Input):
    """Fields that are left out stay unchanged. `metadata` is replaced whole."""

    name: Name | None = None
    metadata: Metadata | None = None
    room: Room | None = None


def check_announcing(season: Season) -> None:
    allowances.check_room(season.allowance, allowances.HOST)
    if season.announcements >= MAX_ANNOUNCEMENTS:
        too_many = f"A host can make {MAX_ANNOUNCEMENTS:,} announcements in a season."
        raise Refusal(Code.NOT_ALLOWED, too_many)


def announce(season: Season, wanted: Announcement) -> SeasonStep:
    to = list(dict.fromkeys(season.member(named).id for named in wanted.to or ()))
    step = tell(SeasonStep(season), wanted.text, to, together=wanted.together)
    return step.charging(allowances.HOST, wanted)


def tell(
    step: SeasonStep, text: str, to: Sequence[MemberId], *, together: bool = False
) -> SeasonStep:
    season = step.season
    check_announcing(season)

    def told(members: tuple[MemberId, ...] | None) -> AnnouncementMade:
        names = {id: season.member(id).name for id in members} if members else None
        return AnnouncementMade(to=names, message=text)

    step = step.changing(announcements=season.announcements + 1)
    return step.telling(*addressed(told, to, together=together))


def check_change(season: Season) -> None:
    allowances.check_room(season.allowance, allowances.HOST)
    if season.edits >= MAX_EDITS:
        raise Refusal(Code.NOT_ALLOWED, f"A season can be changed {MAX_EDITS} times.")


def change(season: Season, changes: SeasonChanges) -> SeasonStep:
    check_change(season)
    given = {name: value for name, value in changes if value is not None}
    step = SeasonStep(season.but(edits=season.edits + 1, **given))
    if step.season.name != season.name:
        step = step.telling(public(SeasonRenamed(name=step.season.name)))
    return step.charging(allowances.HOST, changes)
