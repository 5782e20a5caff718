"""`make restore` on moto, whose point in time is always the present."""

import json
from contextlib import nullcontext

import boto3
import pytest
from botocore.exceptions import EndpointConnectionError

from tools import restore
from tools.bench.canned import http_answer

AT, COPY = "2027-01-05T20:00:00+01:00", "-20270105T190000"


class Site:
    """The cloud's table, under a stack that has only what a restore looks at."""

    def __init__(self, cloud):
        self.cloud, self.table = cloud, cloud.ids["Table"]
        self.cloudformation = boto3.client("cloudformation")
        template = {
            "Parameters": {"Maintenance": {"Type": "String", "Default": "false"}},
            "Resources": {"Topic": {"Type": "AWS::SQS::Queue", "Properties": {"QueueName": "q"}}},
            "Outputs": {"TableName": {"Value": self.table}},
        }
        self.cloudformation.create_stack(
            StackName="site",
            TemplateBody=json.dumps(template),
            Parameters=[{"ParameterKey": "Maintenance", "ParameterValue": "false"}],
        )

    def remember(self, keep=lambda sort_key: True):
        """Makes the copy now, as an interrupted run would have left it."""
        dynamodb, copy = self.cloud.dynamodb, self.table + COPY
        dynamodb.restore_table_to_point_in_time(SourceTableName=self.table, TargetTableName=copy)
        for item in dynamodb.scan(TableName=copy)["Items"]:
            if not keep(item["sk"]["S"]):
                dynamodb.delete_item(TableName=copy, Key={"pk": item["pk"], "sk": item["sk"]})

    @property
    def state(self):
        """Whether it is in maintenance, and whether there is a copy."""
        [stack] = self.cloudformation.describe_stacks(StackName="site")["Stacks"]
        tables = self.cloud.dynamodb.list_tables()["TableNames"]
        return stack["Parameters"][0]["ParameterValue"] == "true", self.table + COPY in tables


@pytest.fixture
def site(cloud):
    return Site(cloud)


@pytest.fixture
def intercept(site):
    events, handlers = boto3.DEFAULT_SESSION.events, []

    def register(operation, handler):
        handlers.append((f"before-call.dynamodb.{operation}", handler))
        events.register(*handlers[-1])

    yield register
    for handler in handlers:
        events.unregister(*handler)


def test_a_restore_puts_the_table_back_as_it_was(cloud, site):
    kept, being_erased = cloud.stone(), cloud.stone()
    assert kept.order("p1", 1).ok and being_erased.call("host", "DELETE").status == 204
    view = kept.view()
    site.remember()
    assert kept.call("host", "DELETE").status == 204
    later = cloud.stone()

    restore.main("site", AT)
    assert (kept.view(), site.state) == (view, (False, False))
    assert later.call("host", "GET").status == 404
    assert cloud.run_schedule() == [] and kept.close(1)["round"] == 2


def test_a_copy_that_takes_an_hour_is_waited_for_in_maintenance(
    cloud, site, intercept, monkeypatch
):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)

    def still_creating(**_):
        if sum(waits) < 3600:
            assert len(waits) > 1 or site.state[0]
            return http_answer(b""), {"Table": {"TableStatus": "CREATING"}}
        return None

    intercept("DescribeTable", still_creating)
    match = cloud.stone()
    restore.main("site", AT)
    assert sum(waits) == 3600 and site.state == (False, False) and match.view()


@pytest.mark.parametrize(
    ("keep", "fault"),
    [
        (lambda sort_key: False, "was empty"),
        (lambda sort_key: not sort_key.endswith("#0000000002"), "middle of a write"),
        (lambda sort_key: sort_key != "head", "middle of a write"),
    ],
)
def test_an_empty_or_torn_copy_changes_nothing(cloud, site, keep, fault):
    match = cloud.stone()
    site.remember(keep)
    with pytest.raises(SystemExit, match=fault):
        restore.main("site", AT)
    assert (match.view()["round"], site.state) == (1, (False, False))


@pytest.mark.parametrize("is_torn", [False, True])
def test_a_copy_in_which_a_match_has_moved_without_its_season_changes_nothing(cloud, site, is_torn):
    season = cloud.season()
    match = season.stone()
    earlier = [item for item in cloud.dump() if item["pk"]["S"] == season.id]
    assert match.post("/finish").ok
    if is_torn:
        table = {"TableName": cloud.ids["Table"]}
        for item in (item for item in cloud.dump() if item["pk"]["S"] == season.id):
            cloud.dynamodb.delete_item(**table, Key={"pk": item["pk"], "sk": item["sk"]})
        for item in earlier:
            cloud.dynamodb.put_item(**table, Item=item)
    site.remember()
    with pytest.raises(SystemExit, match=season.id) if is_torn else nullcontext():
        restore.main("site", AT)
    assert site.state == (False, False)


def test_a_restore_that_is_cut_off_stays_in_maintenance_until_it_is_run_again(
    cloud, site, intercept
):
    match, batches = cloud.stone(), []
    site.remember()
    stored = cloud.dump()
    assert match.call("host", "DELETE").status == 204

    def fail_and_then_turn_away(params, **_):
        batches.append(json.loads(params["body"])["RequestItems"])
        if len(batches) == 1:
            raise EndpointConnectionError(endpoint_url="x")
        return (http_answer(b""), {"UnprocessedItems": batches[1]}) if len(batches) == 2 else None

    intercept("BatchWriteItem", fail_and_then_turn_away)
    with pytest.raises(SystemExit, match="Run it again"):
        restore.main("site", AT)
    assert site.state == (True, True)
    restore.main("site", AT)
    assert sorted(cloud.dump(), key=repr) == sorted(stored, key=repr)
    assert site.state == (False, False)


@pytest.mark.parametrize("typed", ["", "yesterday", "2027-01-05T19:00"])
def test_the_moment_needs_its_offset(typed):
    with pytest.raises(SystemExit, match="with its offset"):
        restore.main("site", typed)
