import json
from types import SimpleNamespace

import pytest

from atua_api import aws
from atua_api.handlers import queue
from atua_api.service.jobs import Tick
from atua_api.service.sweep import SweepIncomplete
from atua_api.store.table import Broken, Item, Key, Put
from tests.support.cloud import SCHEDULED_EVENT
from tests.support.service import CONTEXT
from tests.support.template import logical_id, properties
from tools.bench.canned import http_answer

MINUTE = {"type": "interval", "seconds": 60}


def make_due(service, count):
    keys = [Key(f"m_{number}", "head") for number in range(count)]
    for start in range(0, count, 100):
        service.table.transact([Put(Item(key, "{}", due=1)) for key in keys[start : start + 100]])
    return keys


def test_the_sweep_reads_no_match_and_the_worker_only_those_that_are_due(cloud):
    due, _ = cloud.stone(schedule=MINUTE), [cloud.stone(), cloud.never()]
    cloud.clock.advance(seconds=60)
    assert cloud.run_schedule() == []
    queries = [call for _, name, call in cloud.aws_calls["SweepFunction"] if name == "Query"]
    assert {query.get("IndexName") for query in queries} == {"due"}
    gets = [call for _, name, call in cloud.aws_calls["SweepFunction"] if name == "GetItem"]
    assert [get["Key"]["pk"]["S"] for get in gets] == ["heartbeat"]
    reads = [call for _, name, call in cloud.aws_calls["RoundFunction"] if name == "GetItem"]
    assert [read["Key"]["pk"]["S"] for read in reads] == [due.id, "heartbeat"]


def test_the_sweep_sends_in_batches_of_ten(cloud):
    keys = make_due(cloud, 250)
    assert cloud.sweep() == 250
    batches = [
        call["Entries"] for service, _, call in cloud.aws_calls["SweepFunction"] if service == "sqs"
    ]
    assert max(map(len, batches)) == 10
    assert sorted(tuple(json.loads(e["MessageBody"])) for b in batches for e in b) == sorted(keys)


def test_the_sweep_pages_through_every_shard(api):
    keys = make_due(api, 4000)
    assert api.sweep() == 4000
    assert sorted(api.runtime.queue) == sorted(keys)


def test_the_sweep_stops_before_its_time_out_and_leaves_the_rest_due(cloud):
    make_due(cloud, 100)
    remaining = iter([60_000, 30_000, 10_000])
    context = SimpleNamespace(
        aws_request_id="1", get_remaining_time_in_millis=lambda: next(remaining)
    )
    assert 0 < cloud.run("SweepFunction", SCHEDULED_EVENT, context)["queued"] < 100
    assert cloud.sweep() == 100


def test_one_failing_shard_stops_no_other_and_fails_the_sweep(api):
    make_due(api, 200)

    def unreadable():
        raise Broken("throttled")
        yield

    api.table.before_next("due", lambda _: unreadable())
    with pytest.raises(SweepIncomplete):
        api.sweep()
    assert 150 < len(api.runtime.queue) < 200


@pytest.mark.parametrize("refusals", [2, 3])
def test_messages_that_a_batch_leaves_out_are_sent_again(monkeypatch, refusals):
    sent = []

    def respond(request, **_):
        sent.append([entry["Id"] for entry in json.loads(request.body)["Entries"]])
        failed = [{"Id": "1", "Code": "InternalError", "SenderFault": False}]
        answer = {"Successful": [], "Failed": failed if len(sent) <= refusals else []}
        return http_answer(json.dumps(answer).encode())

    client = aws.new_client("sqs")
    client.meta.events.register("before-send", respond)
    monkeypatch.setattr(aws, "new_client", lambda _: client)
    jobs, sqs = (
        [Tick(f"m_{n}") for n in range(3)],
        aws.SqsQueue("rounds", "webhooks", "slow"),
    )
    if refusals == 3:
        with pytest.raises(aws.NotQueued):
            sqs.send(jobs)
    else:
        sqs.send(jobs)
    assert sent == [["0", "1", "2"], ["1"], ["1"]]


def test_a_broken_match_fails_alone_and_backs_off(api):
    broken, sound = api.stone(schedule=MINUTE), api.stone(schedule=MINUTE)
    assert api.run_schedule() == []
    head = api.table.get(Key(broken.id, "head"))
    api.table.transact([Put(head._replace(body="{}"))])
    api.clock.advance(seconds=60)
    bodies = {"a": json.dumps(head.key), "b": "not JSON", "c": json.dumps([sound.id, "head"])}
    batch = {"Records": [{"messageId": id, "body": body} for id, body in bodies.items()]}
    failures = queue.handler(batch, CONTEXT)["batchItemFailures"]
    assert failures == [{"itemIdentifier": "a"}, {"itemIdentifier": "b"}]
    assert api.runtime.streams.load(sound.id).match.round == 2
    assert api.run_schedule() == []
    api.clock.advance(minutes=5)
    assert api.run_schedule() == [head.key]


def test_a_stale_message_closes_nothing(api):
    match = api.stone(schedule=MINUTE)
    api.clock.advance(seconds=60)
    assert match.view()["round"] == 2
    assert api.work((match.id, "head")) and api.work(("m_gone", "head"))
    assert match.view()["round"] == 2


def test_a_failing_stream_record_is_reported_by_its_sequence_number(cloud):
    match = cloud.never()
    head = cloud.table.get(Key(match.id, "head"))
    cloud.table.transact([Put(head._replace(body="{}"))])
    cloud.never()
    [failure] = cloud.run_stream()
    assert failure["itemIdentifier"].isdigit()


def test_the_metrics_that_the_alarms_watch_are_emitted(cloud, capsys, monkeypatch):
    monkeypatch.delenv("POWERTOOLS_METRICS_DISABLED", raising=False)
    cloud.stone(schedule=MINUTE)
    cloud.clock.advance(seconds=300)
    cloud.run_schedule()
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines() if "_aws" in line]
    for name, value in (("SilentScheduleAlarm", 1), ("LateCloseAlarm", 240)):
        alarm = properties(name)
        [line] = [line for line in lines if alarm["MetricName"] in line]
        [metric] = line["_aws"]["CloudWatchMetrics"]
        assert (line[alarm["MetricName"]], metric["Namespace"]) == ([value], alarm["Namespace"])
        assert metric["Dimensions"] == [[dimension["Name"] for dimension in alarm["Dimensions"]]]
        assert line["service"] == cloud.ids[logical_id(alarm["Dimensions"][0]["Value"])]


def test_an_item_of_an_unknown_kind_is_no_webhook_and_stops_no_other_job(api):
    api.table.transact([Put(Item(Key("m_1", sk), "{}", due=1)) for sk in ("head", "newer")])
    assert (api.sweep(), api.runtime.queue) == (1, [("m_1", "head")])
    assert not api.work(("m_1", "newer")) and api.table.get(Key("m_1", "newer"))


def test_a_subscriber_that_fails_keeps_no_other_asleep(api):
    woken = []
    api.wiring.subscribers[:] = [lambda *_: 1 / 0, lambda _, stream_id: woken.append(stream_id)]
    match = api.never()
    assert (api.run_schedule(), woken) == ([(match.id, "outbox")], [match.id])
