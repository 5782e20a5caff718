"""Nobody can force a win or overhear, and nobody pays for the clock or an outage."""

from datetime import timedelta

import pytest

from atua_engine.match import replay
from tests.support import NEVER
from tests.support.client import Hosted

HOURLY = {"type": "interval", "seconds": 3600}
PEOPLE = [{"name": name, "external_id": name} for name in "abcd"]


def verified(match):
    return replay.verify(replay.Export.model_validate(match.export()))


def vetoed(match, announcer, round):
    assert match.act(announcer, "announce", round, statement="x").ok
    return match.act(announcer, "veto", round).ok["state"]["announcer"]


def test_n7_the_turn_passes_after_the_third_veto_in_a_row(api):
    match = api.never()
    turns = ["p1"]
    for round in range(1, 8):
        turns.append(vetoed(match, turns[-1], round))
    assert turns == ["p1"] * 3 + ["p2"] * 3 + ["p3"] * 2
    assert match.act("p3", "skip", 8).ok
    assert [vetoed(match, "p1", round) for round in (9, 10, 11)] == ["p1", "p1", "p2"]
    assert match.post("/finish").ok and verified(match)


@pytest.mark.parametrize(("action", "round"), [("veto", 1), ("leave", None)])
def test_n7_no_allowance_stops_a_veto_or_leaving(api, action, round):
    match = api.never()
    assert match.act("p1", "announce", 1, statement="x").ok
    assert all(match.act("p2", "answer", 1, have=True).ok for _ in range(200))
    assert match.act("p2", "answer", 1, have=True).status == 429
    assert [offer["type"] for offer in match.view("p2")["legal_actions"]] == ["veto", "leave"]
    assert match.act("p2", action, round).ok


def test_a_blind_host_cannot_reopen_the_close_that_showed_them_the_secrets(api):
    match = api.stone(blind_host=True, settings={"rounds": 2})
    match.close(1)
    assert match.reopen(1).ok
    match.close(1)
    assert match.close(2)["state"]["secrets"]
    assert match.reopen(2).status == 403
    assert [match.view(who)["reopenable_round"] for who in ("host", "key")] == [None, 2]
    assert match.post("/reopen", {"round": 2, "reason": "A slip"}, "key").ok


def put_out(match, player):
    """Rounds in which only this player has done it."""
    while player not in (state := (view := match.view())["state"])["out"]:
        assert match.act(state["announcer"], "announce", view["round"], statement="x").ok
        for other in match.view()["waiting_for"]:
            assert match.act(other, "answer", view["round"], have=other == player).ok


def test_the_host_of_a_game_without_a_reveal_can_reopen_its_end(api):
    match = api.never(2, settings={"coins": 1})
    put_out(match, "p2")
    assert match.reopen(match.view()["round"]).ok


@pytest.mark.parametrize("before", ["in", "left", "out"])
def test_n8_whoever_the_host_removes_sees_nothing_more(api, before):
    match = api.never(PEOPLE, settings={"coins": 1})
    if before == "left":
        assert match.act("p4", "leave", None).ok
    if before == "out":
        put_out(match, "p4")
    assert match.view("p4")
    assert match.call("host", "DELETE", "/players/p4").ok["state"]["out"] == ["p4"]
    assert [answer.status for answer in match.everything("p4")] == [401] * 4
    assert match.call("key", "GET", player="external:d").status == 404
    assert api.call("GET", "/v1/matches?external_id=d", api.key).ok["data"] == []
    assert match.post("/players/p4/token").code == "not_allowed"
    if before == "out":  # Undoing the round that put them out does not bring them back.
        assert match.reopen(match.view()["round"] - 1).ok["state"]["out"] == ["p4"]
    match.play_out()
    assert verified(match)


def test_n8_nobody_is_substituted_into_a_seat_that_is_out(api):
    match = api.never()
    assert match.act("p3", "leave", None).ok
    assert match.post("/players/p3/substitute", {"name": "Z"}).code == "not_allowed"


def test_only_the_api_key_gives_external_ids_in_a_match_from_a_publishable_key(api):
    own = api.lobby(NEVER)
    api.clock.advance(seconds=1)
    match = Hosted(
        api, api.call("POST", "/v1/matches", api.new_key("tests", 5), {"game": NEVER}).ok
    )
    assert match.post("/players", {"name": "A"}).ok
    for number, path in enumerate(("/players", "/players/p1/substitute")):
        person = {"name": f"Z{number}", "external_id": str(number)}
        assert [match.post(path, person, who).code for who in ("host", "key")] == [
            "forbidden",
            None,
        ]
    assert own.post("/players", {"name": "A", "external_id": "a"}).ok
    listed = api.call("GET", "/v1/matches", api.key).ok["data"]
    assert [match["from_publishable_key"] for match in listed] == [True, False]


@pytest.mark.parametrize("query", ["external_id=", "external_id=%20", "status=", "game="])
def test_an_empty_filter_is_never_no_filter(api, query):
    assert api.call("GET", f"/v1/matches?{query}", api.key).pointers == ["/" + query.split("=")[0]]


def test_a_reopened_day_does_not_close_early(api):
    match = api.stone(2, close_early=True)
    assert match.order("p1", 1).ok and match.order("p2", 1).ok["round"] == 2
    assert match.reopen(1).ok
    assert match.order("p2", 1).ok["round"] == 1


def move_deadline(match, **ahead):
    moved = {"round": 1, "deadline": (match.client.clock() + timedelta(**ahead)).isoformat()}
    return match.call("host", "PUT", "/deadline", moved).ok["deadline"]


@pytest.mark.parametrize(
    ("left", "pause", "stands"),
    [
        *((720, 0, True), (5 * 1440, 0, True), (720, 660, True), (720, 661, False)),
        *((40, 20, True), (40, 21, False), (40, 41, False)),
    ],
)
def test_a_paused_deadline_stands_if_an_hour_or_half_remains(api, left, pause, stands):
    match = api.stone(schedule={"type": "interval", "seconds": 86400})
    deadline = move_deadline(match, minutes=left)
    assert match.post("/pause").ok
    api.clock.advance(minutes=pause)
    fresh = f"{api.clock() + timedelta(days=1):%Y-%m-%dT%H:%M:%SZ}"
    assert match.post("/resume").ok["deadline"] == (deadline if stands else fresh)


def test_a_short_pause_repeats_no_reminder_and_a_new_round_has_its_own_time(api):
    match = api.stone(2, schedule=HOURLY)
    api.clock.advance(minutes=50)
    for _ in range(2):
        assert api.run_schedule() == []
        assert match.post("/pause").ok and match.post("/resume").ok
    assert len(match.events("p1", "deadline_near")) == 1
    assert match.post("/pause").ok and match.close(1)
    assert match.post("/resume").ok["deadline"] == "2027-01-04T21:50:00Z"


@pytest.mark.parametrize("paused", [False, True])
def test_n9_announcing_never_brings_the_deadline_nearer(api, paused):
    match = api.never(schedule={"type": "interval", "seconds": 60})
    deadline = move_deadline(match, days=2)
    assert not paused or match.post("/pause").ok
    assert match.act("p1", "announce", 1, statement="x").ok
    assert not paused or match.post("/resume").ok
    assert (match.view()["deadline"], match.events(type="clock_restarted")) == (deadline, [])


@pytest.mark.parametrize("first_back", ["schedule", "request"])
@pytest.mark.parametrize(
    ("length", "absences", "fresh"),
    [
        (1440, [(0, 1454)], True),
        (1440, [(0, 1439)], True),
        (1440, [(0, 1095)], False),  # 15 minutes of the last quarter.
        (1440, [(0, 1096)], True),
        (1440, [(1100, 1108), (1200, 1208)], True),
        (1440, [(start, start + 2) for start in range(1100, 1400, 10)], False),
        (1440, [(1439, 1450)], False),
        (40, [(30, 35)], False),  # Half of the last quarter.
        (40, [(30, 36)], True),
    ],
)
def test_an_outage_in_the_last_quarter_earns_a_fresh_deadline(
    api, length, absences, fresh, first_back
):
    match, minute = api.stone(9, schedule={"type": "interval", "seconds": 60 * length}), 0
    for start, end in absences:
        api.clock.advance(minutes=start - minute)
        assert api.run_schedule() == []
        api.clock.sleep(minutes=(minute := end) - start)
        assert first_back == "schedule" or match.view()
        assert api.run_schedule() == []
    api.clock.advance(minutes=max(0, length - minute))
    view = match.view("p1")
    assert (view["round"], view["state"]["you"]["missed_rounds"]) == ((1, 0) if fresh else (2, 1))
    assert len(match.events("p1", "deadline_extended")) == fresh


def test_a_repeated_creation_does_not_bring_a_deleted_match_back(api):
    def create():
        return api.call("POST", "/v1/matches", api.key, {"game": NEVER}, once="k" * 16)

    assert Hosted(api, create().ok).call("host", "DELETE").status == 204
    assert api.run_schedule() == []
    assert create().status == 404
    assert api.call("GET", "/v1/matches", api.key).ok["data"] == []


def test_the_reveal_has_the_gifts_of_the_day_that_the_host_cut_short(api):
    match = api.stone(settings={"starting_garnets": 3, "garnet_transfers": True})
    match.close(1)
    assert match.act("p1", "transfer_garnets", 2, to="p2", amount=2).ok
    assert match.post("/finish").ok and match.post("/reveal").ok
    last = match.events("p3", "round_explained")[-1]
    assert (last["round"], last["data"]["steps"]) == (2, [])
    assert last["data"]["transfers"] == {"p1": {"p2": 2}}
