"""What a command's author can rely on."""

import pytest

from atua_api.operations import commands
from atua_api.operations.declaring import MATCH, Routes
from atua_api.service.visits import Snapshot, Who
from atua_api.service.work import Work
from atua_engine.errors import Refusal
from atua_engine.match import clock, rounds, seats


@pytest.mark.parametrize("part", ["bar", "permit", "offered", "form"])
@pytest.mark.parametrize("function", [lambda mach: None, lambda work: None, lambda member: None])
def test_a_parameter_that_nothing_can_fill_fails_at_the_declaration(part, function):
    with pytest.raises(TypeError, match="nudge has an unknown parameter"):
        Routes("").add(f"POST {MATCH}/x", Who.HOST, "nudge", **{part: function})(lambda: None)


def test_so_does_a_handlers():
    with pytest.raises(TypeError, match="unknown parameter: match"):
        Routes("").add("POST /v1/x", Who.OWNER)(lambda match: None)


def test_the_bar_runs_before_the_handler():
    def bar():
        raise Refusal("not_allowed", "Not now.")

    routes, calls = Routes(""), []
    routes.add(f"POST {MATCH}/x", Who.HOST, bar=bar)(lambda: calls.append("handler"))
    with pytest.raises(Refusal) as refused:
        commands.plan(routes.operations[0], None, {})
    assert (refused.value.detail, calls) == ("Not now, so nothing has changed.", [])


@pytest.mark.parametrize("in_a_season", [False, True])
def test_the_steps_of_one_command_add_up(api, in_a_season):
    match = api.season().stone() if in_a_season else api.stone()
    stream = Snapshot(api.runtime, api.runtime.streams.load(match.id), api.clock())
    work = Work(stream)
    work.take(step := clock.pause(stream.match, stream.now))
    work.take(step := seats.rename(step.match, "p1", "Ana"))
    work.take(rounds.finish(step.match))
    work.commit()
    told = [event["type"] for event in match.events("spectator")]
    assert [type for type in told if type != "garnets_changed"][-3:] == [
        "match_paused",
        "player_renamed",
        "match_finished",
    ]
    assert [each["type"] for each in match.export()["interventions"]] == [
        "match_paused",
        "player_renamed",
    ]
