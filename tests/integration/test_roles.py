"""Each function's role, held against the calls that the function really makes."""

from datetime import UTC, datetime, timedelta

from atua_api.delivery import sending
from atua_api.store.table import Delete, Key
from tests.support import STONE
from tests.support.receiver import as_in_feed
from tests.support.released import load_sample
from tests.support.service import START
from tests.support.sockets import GatewaySocket
from tests.support.template import logical_id, properties, resources

# What Lambda itself does with the role, for the logs and for each kind of event source.
LOGGING = ("logs:CreateLogStream", "logs:PutLogEvents")
POLLING_A_QUEUE = ("sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes")
POLLING_A_STREAM = ("dynamodb:DescribeStream", "dynamodb:GetRecords", "dynamodb:GetShardIterator")


def resource_name(resource):
    if resource == "*":
        return "*"
    if "Fn::Sub" in resource:
        return resource["Fn::Sub"].replace("${Table.Arn}", "Table").rpartition(":")[2]
    return logical_id(resource) + ("/stream" if "StreamArn" in str(resource) else "")


def listed(value):
    return value if isinstance(value, list) else [value]


def granted(function):
    [policy] = properties(logical_id(properties(function)["Role"]))["Policies"]
    return {
        (action, resource_name(resource))
        for statement in policy["PolicyDocument"]["Statement"]
        for action in statement["Action"]
        for resource in listed(statement["Resource"])
    }


def needed_by_lambda(function):
    settings = properties(function)
    yield from ((action, logical_id(settings["LoggingConfig"]["LogGroup"])) for action in LOGGING)
    for event in settings.get("Events", {}).values():
        source = event["Properties"]
        if event["Type"] == "SQS":
            yield from ((action, logical_id(source["Queue"])) for action in POLLING_A_QUEUE)
        if event["Type"] == "DynamoDB":
            yield from ((action, resource_name(source["Stream"])) for action in POLLING_A_STREAM)
            yield "dynamodb:ListStreams", "*"
            yield (
                "sqs:SendMessage",
                logical_id(source["DestinationConfig"]["OnFailure"]["Destination"]),
            )


def needed_by_calls(cloud, function):
    names = {physical: logical for logical, physical in cloud.ids.items()}
    for service, operation, call in cloud.aws_calls[function]:
        if operation == "TransactWriteItems":  # IAM looks at the actions inside it.
            for action in call["TransactItems"]:
                [(kind, write)] = action.items()
                yield f"dynamodb:{kind}Item", names[write["TableName"]]
        elif service == "execute-api":
            yield "execute-api:ManageConnections", f"${{LiveApi}}/live/{operation}/@connections/*"
        else:
            resource = names[call.get("TableName") or call.get("QueueUrl") or call["SecretId"]]
            index = f"/index/{call['IndexName']}" if "IndexName" in call else ""
            yield f"{service}:{operation.removesuffix('Batch')}", resource + index


def open_released_match(cloud):
    """Any function that reads a head may be the one to upgrade it."""
    for name, first in (("store.sql", cloud.run_stream), ("edges.sql", cloud.run_schedule)):
        load_sample(cloud.table.table, name)
        cloud.table.transact([Delete(Key("webhooks#tests", "endpoints"))])  # Nothing is to be sent.
        cloud.clock.now = START + timedelta(hours=1)
        assert first() == []


def exercise_every_function(cloud, receiver, monkeypatch):
    cloud.clock.now = datetime.now(UTC).replace(microsecond=0)
    hook = cloud.call("POST", "/v1/webhooks", cloud.key, {"url": receiver.url}).ok
    match = cloud.stone(schedule={"type": "interval", "seconds": 60})
    follower, idle = GatewaySocket(cloud), GatewaySocket(cloud)
    follower.follow(match, "p1")
    receiver.script = [500]
    assert cloud.run_stream() == cloud.drain("Webhook") == []
    cloud.clock.advance(seconds=61)
    assert cloud.run_schedule() == cloud.run_stream() == cloud.drain("Webhook") == []
    assert as_in_feed(receiver.accepted(hook["secret"])) == match.events("spectator")

    # Each kind of worker runs out of time with a backlog.
    for worker in ("Webhook", "Slow"):
        match.close(match.view()["round"])
        assert cloud.run_stream() == []
        [job] = cloud.receive("WebhookQueue")["Records"]
        with monkeypatch.context() as hurried:
            hurried.setattr(sending, "PROMPT_SECONDS", -1)
            hurried.setattr(sending, "_SLOW_TURN_SECONDS", -1)
            cloud.run(f"{worker}Function", {"Records": [job]})
        receiver.script = [500] if worker == "Slow" else []
        cloud.run(f"{worker}Function", {"Records": [job]})
    cloud.call("DELETE", f"/v1/webhooks/{hook['id']}", cloud.key)
    follower.news()
    follower.follow(cloud.lobby(STONE), "host")  # The view has the join code, which is signed.
    cloud.gateway.not_reading = {follower.id}
    match.close(match.view()["round"])
    follower.news()  # Both functions that push close a socket that takes no more.
    cloud.gateway.open.add(follower.id)
    follower.send({"type": "ping"})
    follower.close()
    assert idle.news()
    open_released_match(cloud)
    assert match.call("host", "DELETE").status == 204
    assert cloud.run_schedule() == []
    assert match.id not in repr(cloud.dump())


def test_each_role_grants_exactly_what_its_function_needs(cloud, receiver, monkeypatch):
    exercise_every_function(cloud, receiver, monkeypatch)
    functions = resources("AWS::Serverless::Function")
    needed = {f: {*needed_by_lambda(f), *needed_by_calls(cloud, f)} for f in functions}
    assert {f: granted(f) ^ needed[f] for f in functions if granted(f) != needed[f]} == {}
