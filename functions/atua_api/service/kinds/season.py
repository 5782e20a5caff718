"""A season as a kind of stream."""

from atua_api.service.kinds import Kind, Told
from atua_api.store import streams
from atua_api.store.heads import Commit, LoggedEvent
from atua_api.store.seasons import SeasonHead
from atua_api.store.store import Store
from atua_api.store.streams import Change, Stamp
from atua_engine.briefings import Briefing
from atua_engine.callers import HOST, Caller
from atua_engine.model import MemberId, Model
from atua_engine.people import Person
from atua_engine.season import briefing, events, roster, views
from atua_engine.season.state import SeasonStep
from atua_engine.season.views import SeasonView


class SeasonKind(Kind[SeasonHead, SeasonView, SeasonStep]):
    view_model = SeasonView

    def host(self, head: SeasonHead) -> Caller:
        return HOST

    def names(self, head: SeasonHead) -> dict[MemberId, str]:
        return {member.id: member.called for member in head.season.members}

    def plain_names(self, head: SeasonHead) -> dict[MemberId, str]:
        return {member.id: member.name for member in head.season.members}

    def shut_out(self, head: SeasonHead, person: str) -> str:
        return head.season.shut_out(person)

    def title(self, head: SeasonHead) -> str:
        return head.season.name

    def view(self, head: SeasonHead, caller: Caller, join_code: str | None) -> SeasonView:
        return views.view(head.season, caller, join_code, head.expires_at)

    def briefing(self, head: SeasonHead, caller: Caller, view: SeasonView) -> Briefing:
        return briefing.briefing(head.season, view)

    def tell(self, head: SeasonHead, commit: Commit, event: LoggedEvent) -> Told:
        data = events.BY_TYPE[event.type].model_validate(event.data)
        is_notable = not isinstance(data, events.QUIET)
        return Told(data, events.wording(data, commit.by(event)), is_notable)

    def check_open(self, head: SeasonHead) -> None:
        roster.require_open_to_guests(head.season)

    def invitation(self, head: SeasonHead) -> Model:
        return briefing.invitation(head.season)

    def admit_guest(self, head: SeasonHead, name: str) -> SeasonStep:
        return roster.add(SeasonStep(head.season), roster.NewMember(name=name))

    def hand_over(self, head: SeasonHead, person: MemberId, new_name: str | None) -> SeasonStep:
        member = head.season.member(person)
        if new_name is None:
            return roster.replace_token(head.season, member)
        return roster.substitute(head.season, member, Person(name=new_name))

    def empty_step(self, head: SeasonHead) -> SeasonStep:
        return SeasonStep(head.season)

    def change(
        self, store: Store, before: SeasonHead, head: SeasonHead, step: SeasonStep, stamp: Stamp
    ) -> Change[SeasonHead]:
        return streams.change(before, head.but(season=step.season), step.notices, stamp)


KIND = SeasonKind()
