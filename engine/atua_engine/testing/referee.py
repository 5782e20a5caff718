"""A match for tests, which runs the engine and keeps its results in memory."""

import copy
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from random import Random
from typing import Any

import pytest

from atua_engine.callers import HOST, Caller
from atua_engine.errors import Refusal
from atua_engine.events import Notice
from atua_engine.game import Closing, Scene
from atua_engine.game.sandbox import NO_FILES, Files
from atua_engine.game.wording import Wording
from atua_engine.match import (
    clock,
    events,
    host_actions,
    lobby,
    reopening,
    replay,
    rounds,
    views,
    words,
)
from atua_engine.match.briefing import briefing
from atua_engine.match.lobby import NewMatch
from atua_engine.match.records import RoundRecord
from atua_engine.match.state import Match
from atua_engine.match.step import BeforeClose, Step
from atua_engine.model import Json, MatchId, PlayerId, Proxy, StreamId

START = datetime(2027, 1, 4, 20, tzinfo=UTC)


def seat(player: str) -> Caller:
    return Caller("player", PlayerId(player))


@contextmanager
def refused(code: str) -> Iterator[None]:
    with pytest.raises(Refusal) as refusal:
        yield
    assert refusal.value.code == code, refusal.value.detail


class Referee:
    def __init__(
        self,
        game: str,
        players: int | Sequence[Json],
        settings: Json | None = None,
        *,
        seed: float = 0,
        start: bool = True,
        files: Files = NO_FILES,
        **options: Any,
    ) -> None:
        if isinstance(players, int):
            players = [{"name": f"Player {number}"} for number in range(1, players + 1)]
        wanted = {"game": game, "players": players, "settings": settings or {}, **options}
        self.now = START
        self.notices: list[Notice] = []
        self.records: dict[int, RoundRecord] = {}
        self._before_close: dict[int, BeforeClose | None] = {}
        new = NewMatch.model_validate(wanted)
        self.take(lobby.create(MatchId(StreamId("m_1")), new, new.players, self.now, files=files))
        if start:
            self.take(lobby.start(self.match, None, Random(seed), self.now))

    def take(self, step: Step) -> Step:
        """Applies a step, and checks that everything in it survives being stored as JSON."""
        if step.failure:
            raise step.failure
        self.match = Match.model_validate_json(step.match.stored()).but(files=step.match.files)
        assert self.match == step.match, "the match did not survive storage"
        rules = self.match.rules
        for notice in step.notices:
            stored = json.loads(notice.data.stored())
            assert events.parse(rules, notice.data.type, stored) == notice.data
        self.notices += step.notices
        if closed := step.closed:
            self.records[closed.record.round] = RoundRecord.model_validate_json(
                closed.record.stored()
            )
            self._before_close[closed.record.round] = closed.before and (
                BeforeClose.model_validate_json(closed.before.stored(), context=rules)
            )
        if step.reopened:
            del self.records[step.reopened]
        return step

    def branch(self, seed: str | None = None) -> "Referee":
        """Returns a copy with no notices, and with another seed if one is given."""
        other = copy.copy(self)
        other.notices, other.records = [], dict(self.records)
        other._before_close = dict(self._before_close)
        other.match = self.match.but(seed=seed or self.match.seed)
        return other

    def all_seen_by(self, viewer: Caller) -> Json:
        """Returns a viewer's view, briefing, events and figures, without the seed's hash."""
        feed = [event | {"seed_hash": None} for event in self.feed(viewer)]
        seen = {"view": self.view(viewer), "briefing": self.briefing(viewer)}
        return seen | {"feed": feed, "story": self.wordings(viewer)}

    @property
    def state(self) -> Any:
        return self.match.state

    @property
    def players(self) -> list[PlayerId]:
        return [player.id for player in self.match.players]

    @property
    def before(self) -> BeforeClose | None:
        """What a reopening would go back to."""
        return self._before_close[self.match.undoable.round] if self.match.undoable else None

    def step_for(self, player: str, action: Json, by: Proxy | None = None) -> Step:
        parsed = self.match.rules.shapes.any_action.validate_python(action)
        return rounds.act(self.match, PlayerId(player), parsed, by, self.now)

    def act(self, player: str, type: str, **fields: Any) -> Step:
        if "round" in self.match.rules.shapes.action_types[type].model_fields:
            fields = {"round": self.match.round, **fields}
        return self._take_or_refuse(self.step_for(player, {"type": type, **fields}))

    def _take_or_refuse(self, step: Step) -> Step:
        if refusal := self.take(step).refusal:
            raise refusal
        return step

    def host_step(self, action: Json) -> Step:
        parsed = self.match.rules.shapes.any_host_action.validate_python(action)
        return host_actions.act(self.match, parsed, self.now)

    def host_act(self, type: str, **fields: Any) -> Step:
        return self._take_or_refuse(
            self.host_step({"type": type, "round": self.match.round, **fields})
        )

    def close(self) -> Step:
        return self.take(rounds.close_by_host(self.match, self.match.round, self.now))

    def reach_deadline(self) -> Step:
        assert self.match.deadline is not None
        self.now = self.match.deadline
        step = clock.tick(self.match, self.now)
        assert step is not None
        return self.take(step)

    def reopen(self, round: int) -> Step:
        return self.take(reopening.reopen(self.match, round, "A slip", self.before, self.now))

    def finish(self) -> Step:
        return self.take(rounds.finish(self.match))

    def view(self, viewer: Caller = HOST) -> Json:
        return views.view(self.match, viewer).model_dump(mode="json")

    def briefing(self, viewer: Caller = HOST) -> Json:
        view = views.view(self.match, viewer)
        return briefing(self.match, view, blind=viewer.blind).model_dump(mode="json")

    def forms(self, player: str) -> dict[str, Json]:
        """Returns the schema of each action that this player is offered, by its type."""
        offered = briefing(self.match, views.view(self.match, seat(player))).actions
        return {action.type: action.form for action in offered}

    def scene(self) -> Scene[Any]:
        return replace(words.scene_of(self.match), settings=self.match.settings)

    def story(self, viewer: Caller = HOST) -> list[str]:
        return [wording.text for wording in self.wordings(viewer)]

    def wordings(self, viewer: Caller = HOST) -> list[Wording]:
        """Returns the text and figures of each event, with the names as they are now."""
        match, roster = self.match, self.match.roster
        names = roster.names_after(len(roster.former_names))
        return [
            words.wording(match.rules, words.scene_of(match, each.round, names), each.data)
            for each in self.notices
            if each.audience.includes(viewer)
        ]

    def feed(self, viewer: Caller = HOST, type: str | None = None) -> list[Json]:
        annotated = self.match.rules.words.annotated
        return [
            {"type": notice.data.type, "round": notice.round}
            | annotated(notice.data).model_dump(mode="json")
            for notice in self.notices
            if notice.audience.includes(viewer) and type in (None, notice.data.type)
        ]

    def export(self) -> Json:
        """Returns the match's export, with the seed that a real one has only once it is settled."""
        export = replay.export(self.match, list(self.records.values()), ())
        return export.but(seed=self.match.seed).model_dump(mode="json")

    def verify(self) -> list[Closing[Any]]:
        return replay.verify(replay.Export.model_validate(self.export()), self.match.files)
