"""What every game must do. Subclass `GameSuite` in a test file, and set `game`."""

import copy
import re
from collections.abc import Iterator
from contextlib import suppress
from random import Random

import pytest

from atua_engine.bots import fill_in
from atua_engine.callers import BLIND_HOST, HOST, SPECTATOR
from atua_engine.catalogue import GAMES
from atua_engine.errors import Refusal
from atua_engine.game import AnyGame
from atua_engine.match import events, reopening, replay
from atua_engine.model import Json, PlayerId
from atua_engine.testing.random_play import host_or_player_move, player_move, positions, started
from atua_engine.testing.referee import Referee, refused, seat

_FORM_KEYWORDS = {
    *("type", "title", "description", "default", "examples", "const", "oneOf", "properties"),
    *("required", "items", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
    *("minLength", "maxLength", "minItems", "maxItems", "uniqueItems", "format"),
}


class GameSuite:
    game: AnyGame

    @pytest.fixture(autouse=True)
    def _installed(self) -> Iterator[None]:
        with GAMES.including(self.game):
            yield

    @pytest.mark.parametrize("seed", range(12))
    def test_random_play_ends_survives_storage_and_replays(self, seed: int) -> None:
        rng = Random(seed)
        referee = started(self.game, rng)
        assert sum(1 for _ in positions(referee, rng, player_move)) > 0
        assert len(referee.verify()) == len(referee.records)
        result = referee.view(SPECTATOR)["result"]
        assert set(result["winners"]) <= set(referee.players)
        if "standings" in result:
            assert sorted(row["player_id"] for row in result["standings"]) == sorted(
                referee.players
            )
        assert not any(referee.forms(player) for player in referee.players)

    @pytest.mark.parametrize("seed", range(4))
    def test_whatever_a_form_allows_is_accepted_and_no_other_action(self, seed: int) -> None:
        rng = Random(seed)
        referee = started(self.game, rng)
        samples: dict[str, Json] = {}
        for _ in positions(referee, rng, player_move):
            for player in referee.players:
                offered = referee.forms(player)
                for type, form in offered.items():
                    samples[type] = fill_in(form, rng)
                    referee.step_for(player, samples[type])
                for type, sample in samples.items():
                    current = (
                        sample | {"round": referee.match.round} if "round" in sample else sample
                    )
                    if type not in offered or current != sample:
                        with pytest.raises(Refusal):
                            referee.step_for(player, sample if type in offered else current)

    def test_an_opening_that_is_not_declared_public_changes_nothing_for_a_spectator(self) -> None:
        settings = self.game.shapes.settings()
        players = max(self.game.seats(settings)[:5])
        worlds = [Referee(self.game.id, players, seed=seed) for seed in range(8)]
        first, *rest = (
            [(world.view(v), world.feed(v), world.briefing(v)) for v in (SPECTATOR, BLIND_HOST)]
            for world in worlds
        )
        if events.has_secret_opening(self.game):
            assert all(other == first for other in rest), (
                "a spectator can tell what `draw` gave; hide it, or set opening_is_public"
            )
        else:
            assert worlds[0].feed(SPECTATOR, "match_started")[0]["opening"] is not None

    def test_an_action_that_is_not_declared_public_changes_nothing_for_the_others(self) -> None:
        for seed in range(6):
            rng = Random(seed)
            referee = started(self.game, rng)
            for _ in positions(referee, rng, player_move):
                player = rng.choice(referee.players)
                for type, form in referee.forms(player).items():
                    if type not in self.game.public_actions:
                        _compare_worlds(referee, player, [fill_in(form, rng) for _ in range(2)])

    @pytest.mark.parametrize("seed", range(6))
    def test_every_event_and_briefing_has_words_with_no_id_and_forms_that_are_plain(
        self, seed: int
    ) -> None:
        rng = Random(seed)
        referee = started(self.game, rng, schedule={"type": "interval", "seconds": 1200})

        def check_briefings() -> None:
            for viewer in (HOST, BLIND_HOST, SPECTATOR, seat(rng.choice(referee.players))):
                briefing = referee.briefing(viewer)
                said = [briefing["headline"], *briefing["notices"], *briefing["unavailable"]]
                said += [line for s in briefing["sections"] for line in (s["title"], *s["lines"])]
                said += [
                    line for action in briefing["actions"] for line in _form_words(action["schema"])
                ]
                _check_words(said)
                assert briefing["actions"] or not briefing["awaited"]

        for _ in positions(referee, rng, host_or_player_move):
            check_briefings()
        with suppress(Refusal):
            referee.take(replay.reveal(referee.match, list(referee.records.values())))
        check_briefings()
        _check_words(referee.story())

    @pytest.mark.parametrize("seed", range(40))
    def test_host_commands_mixed_with_play_keep_the_invariants_and_the_replay(
        self, seed: int
    ) -> None:
        rng = Random(seed)
        schedule = {"type": "interval", "seconds": 1200}
        referee = started(self.game, rng, schedule=schedule, close_early=rng.random() < 0.5)
        for _ in positions(referee, rng, host_or_player_move):
            match = referee.match
            assert (match.deadline is None) == match.paused
            assert list(referee.records) == list(range(1, match.round))
            if round := referee.view()["reopenable_round"]:
                reopening.reopen(match, round, "As offered", referee.before, referee.now)
            assert all(referee.forms(player) for player in referee.view()["waiting_for"])
        closes, reopenings = (
            referee.feed(SPECTATOR, t) for t in ("round_closed", "round_reopened")
        )
        assert len(referee.verify()) == len(closes) - len(reopenings)
        assert (referee.match.deadline, referee.match.paused) == (None, False)
        for reader in (SPECTATOR, seat(referee.players[0])):
            shown = replay.export(referee.match, referee.records.values(), (), reader)
            replay.verify(replay.Export.model_validate_json(shown.model_dump_json()))

    def test_a_host_action_is_for_its_round_and_for_a_blind_host_only_if_the_game_says_so(
        self,
    ) -> None:
        rng = Random(0)
        referee = started(self.game, rng)
        for _ in positions(referee, rng, player_move):
            offered = {a["type"]: a["schema"] for a in referee.briefing()["actions"]}
            blind = {a["type"] for a in referee.briefing(BLIND_HOST)["actions"]}
            assert blind == set(offered) & set(self.game.hosting.blind_actions)
            for form in offered.values():
                with refused("wrong_round"):
                    referee.host_step(fill_in(form, rng) | {"round": referee.match.round + 1})


def _check_words(said: list[str]) -> None:
    for words in said:
        assert words.strip(), "some words are blank"
        assert not re.search(r"\bp\d+\b|\bNone\b|\d:\d\d", words), f"an id or a time in: {words}"


def _form_words(schema: Json) -> Iterator[str]:
    assert set(schema) <= _FORM_KEYWORDS
    assert all("title" in entry for entry in schema.get("oneOf", ()))
    assert schema.get("type") != "string" or "const" in schema or schema["examples"]
    yield from (schema[key] for key in ("title", "description") if key in schema)
    inner = [*schema.get("oneOf", ()), *schema.get("properties", {}).values(), schema.get("items")]
    for part in filter(None, inner):
        yield from _form_words(part)


def _compare_worlds(referee: Referee, player: PlayerId, actions: list[Json]) -> None:
    """Each action is taken in a world of its own. Only those whom it names may be able to tell."""
    steps = [referee.step_for(player, action) for action in actions]
    if any(step.closed for step in steps):
        return
    worlds = [copy.copy(referee) for _ in range(len(steps) + 1)]
    for world in worlds:
        world.notices = []
    for world, step in zip(worlds, steps, strict=False):
        world.take(step)
    if referee.match.rules.waiting_is_public:
        worlds.pop()  # Otherwise not even the world in which nothing was done may look different.
    told = {p for step in steps for notice in step.notices for p in notice.audience.players}
    named = {p for p in told if repr(p) in repr(actions)}
    others = [
        SPECTATOR,
        BLIND_HOST,
        *(seat(p) for p in referee.players if p not in {player, *named}),
    ]
    first, *rest = (
        [(world.view(v), world.feed(v), world.briefing(v), world.story(v)) for v in others]
        for world in worlds
    )
    for other in rest:
        assert other == first, (
            f"others can tell {actions[0]}; hide it, or list it in public_actions"
        )
