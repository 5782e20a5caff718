"""A season as a stream. Its ledger is in its log."""

from datetime import datetime

from atua_api.store import items, streams
from atua_api.store.heads import Head, LogEntry, LoggedEvent
from atua_api.store.items import SeasonListing
from atua_api.store.streams import Change
from atua_api.store.table import Key
from atua_engine.events import EventData
from atua_engine.model import MemberId, Model, SeasonId
from atua_engine.season.state import Season, SeasonStep


class SeasonHead(Head):
    prefix = "s"

    season: Season

    @property
    def id(self) -> SeasonId:
        return self.season.id

    @property
    def due(self) -> None:
        """Each of its matches has a clock of its own."""

    @property
    def has_begun(self) -> bool:
        return self.season.has_begun

    @property
    def people(self) -> dict[MemberId, str | None]:
        return {member.id: member.external_id for member in self.season.members}

    @property
    def metadata(self) -> dict[str, str]:
        return self.season.metadata

    @property
    def season_id(self) -> SeasonId:
        return self.id

    @property
    def listed_by(self) -> object:
        return self.people

    def list_rows(self) -> dict[Key, Model]:
        season = self.season
        row = SeasonListing(
            id=season.id,
            name=season.name,
            created_at=season.created_at,
            from_publishable_key=self.from_publishable_key,
        )
        position = items.list_position(season.created_at, season.id)
        return {
            Key(items.season_list(self.owner, id), position): row
            for id in {None, *self.people.values()}
        }

    def tell(self, entry: LogEntry, event: LoggedEvent) -> tuple[EventData, str]:
        from atua_engine.season import events  # Most cold starts are for a match, and skip this.

        data = events.BY_TYPE[event.type].model_validate(event.data)
        return data, data.text()

    def shut_out(self, person: MemberId) -> str:
        return self.season.shut_out(person)


def change(
    before: SeasonHead | None, head: SeasonHead, step: SeasonStep, now: datetime
) -> Change[SeasonHead]:
    """`head` differs from `before` in its credentials only."""
    return streams.change(before, head.but(season=step.season), step.notices, now)
