"""Whole matches on moto, through the Lambda entry points that the template names."""

import json
from random import Random

from tests.support import STONE
from tests.support.client import OWN_BAD, attack, swap
from tests.support.server import atua


def test_the_schedule_closes_each_of_14_days_once(cloud):
    daily = {"type": "daily", "at": "21:00", "time_zone": "Europe/Paris"}
    match = cloud.lobby(STONE, 9, schedule=daily).started()
    for day in range(1, 15):
        ring = match.seats[1:] + match.seats[:1]
        for player, neighbour in zip(match.seats, ring, strict=True):
            # Each hand loses a charm every other day, so none is empty before the end.
            order = [swap(neighbour), OWN_BAD, swap(neighbour), attack(neighbour)][day % 4]
            assert match.order(player, day, order).ok
        cloud.clock.advance(hours=24)
        assert cloud.sweep() == cloud.sweep() == 1  # EventBridge delivers its event twice.
        batch = cloud.receive("RoundQueue")
        for record in batch["Records"] * 2:  # And so does SQS.
            assert cloud.run("RoundFunction", {"Records": [record]}) == {"batchItemFailures": []}
        head = cloud.runtime.streams.load(match.id)  # Not by a request, which would close it too.
        assert head.match.undoable.round == day

    closes = match.events("spectator", "round_closed")
    assert [(e["round"], e["data"]["closed_by"]) for e in closes] == [
        (d, "deadline") for d in range(1, 15)
    ]
    assert len(match.view("spectator")["result"]["standings"]) == 9
    assert cloud.sweep() == 0


def test_i_never_is_played_to_the_end(cloud):
    match = cloud.never(5, settings={"coins": 1, "order": "random"})
    assert len(match.play_out()["result"]["winners"]) == 1


def test_a_match_in_which_everything_goes_wrong(cloud, tmp_path):
    rng = Random(4)
    match = cloud.stone(9, settings={"rounds": 3, "starting_garnets": 5, "garnet_transfers": True})
    assert match.post("/pause").ok
    cloud.clock.advance(days=2)
    assert cloud.sweep() == 0
    moved = {"round": 1, "deadline": "2027-01-07T09:00:00+01:00"}
    assert match.call("host", "PUT", "/deadline", moved).ok["deadline"] == "2027-01-07T08:00:00Z"
    match.tokens["p4"] = match.post("/players/p4/substitute", {"name": "Dee"}).ok["token"]
    assert match.order("host", 1, attack("p1"), player="p2").ok
    match.act_at_random(rng)
    cloud.clock.advance(hours=12)
    assert cloud.run_schedule() == []

    assert match.close(2)["state"]["secrets"]["players"]["p1"]["missed_rounds"] == 1
    assert match.reopen(2).ok["state"]["secrets"]["players"]["p1"]["missed_rounds"] == 0
    assert match.act("p2", "transfer_garnets", 2, to="p4", amount=5).ok
    final = match.play_out()
    assert match.post("/reveal").ok
    assert len(match.events("spectator", "round_explained")) == 3
    for player, seat in final["state"]["secrets"]["players"].items():
        changes = match.events(player, "garnets_changed")
        assert 5 + sum(event["data"]["amount"] for event in changes) == seat["garnets"]

    export, file = match.export(), tmp_path / "match.json"
    assert export["rounds"][0]["stood"]["entered_by"] == {"p2": "host"}
    assert [note["type"] for note in export["interventions"]] == [
        *("match_paused", "deadline_moved", "player_substituted", "round_reopened")
    ]
    assert "atua_" not in json.dumps(export) and match.code not in json.dumps(export)
    file.write_text(json.dumps(export))
    assert atua("verify", file).returncode == 0
    standing = export["rounds"][1]["stood"]["orders"]["p3"]
    standing[0] = attack("p1") if standing[0] == OWN_BAD else OWN_BAD
    file.write_text(json.dumps(export))
    failed = atua("verify", file)
    assert failed.returncode == 1 and "round 2" in failed.stderr

    assert match.call("host", "DELETE").status == 204
    assert cloud.run_schedule() == cloud.dump() == []


def test_a_view_costs_one_call_and_an_action_two(cloud):
    match = cloud.stone(9)

    def calls(request):
        cloud.aws_calls.clear()
        assert request().ok
        return [operation for _, operation, _ in cloud.aws_calls["ApiFunction"]]

    assert calls(lambda: match.call("p1", "GET")) == ["GetItem"]
    assert calls(lambda: match.order("p1", 1, once="k" * 16)) == ["GetItem", "TransactWriteItems"]
    assert calls(lambda: match.call("p2", "GET", "/events")) == ["GetItem", "Query"]
    assert calls(lambda: match.call("p1", "GET", "/events")) == ["GetItem", "Query", "Query"]
    assert calls(lambda: match.call("key", "GET")) == ["GetItem", "GetItem"]
