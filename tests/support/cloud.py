"""The template's table, queues and secret in moto, and the events that AWS would send."""

import importlib
import json
from collections import defaultdict
from contextlib import contextmanager

import boto3
from moto import mock_aws

from atua_api import aws, bootstrap
from tests.support.service import CONTEXT, Service
from tests.support.sockets import Gateway
from tests.support.template import logical_id, properties, resources, template

SCHEDULED_EVENT = {
    "version": "0",
    "source": "aws.scheduler",
    "detail-type": "Scheduled Event",
    "time": "2027-01-04T20:00:00Z",
    "resources": [],
    "detail": "{}",
}


@contextmanager
def moto_cloud(monkeypatch):
    with mock_aws():
        yield Cloud(monkeypatch)


def create_resources():
    """Gives the physical id of each."""
    wanted = resources("AWS::DynamoDB::Table", "AWS::SQS::Queue")
    cloudformation = boto3.client("cloudformation")
    cloudformation.create_stack(StackName="atua", TemplateBody=json.dumps({"Resources": wanted}))
    created = cloudformation.describe_stack_resources(StackName="atua")["StackResources"]
    ids = {resource["LogicalResourceId"]: resource["PhysicalResourceId"] for resource in created}
    secret = boto3.client("secretsmanager").create_secret(Name="atua", SecretString="s" * 64)
    return ids | {"SigningSecret": secret["ARN"]}


class Cloud(Service):
    """Each function is wired from the variables that the template gives it, and nothing else."""

    def __init__(self, monkeypatch):
        self.ids = create_resources() | {"AllowPrivateWebhooks": "true", "AWS::StackName": "atua"}
        self._monkeypatch, self._wirings = monkeypatch, {}
        self.sqs, self.dynamodb = boto3.client("sqs"), boto3.client("dynamodb")
        self.aws_calls = defaultdict(list)
        self.running = None
        self._shard_iterator = None

        new_client = aws.new_client

        self.gateway = Gateway(
            lambda method: self.aws_calls[self.running].append(("execute-api", method, {}))
        )

        def watched_client(service, endpoint=None):
            if endpoint:
                return self.gateway
            client = new_client(service)
            client.meta.events.register("provide-client-params", self._record)
            return client

        monkeypatch.setattr(aws, "new_client", watched_client)
        super().__init__(self.wiring_of("ApiFunction"))

    def _record(self, params, model, **_):
        self.aws_calls[self.running].append((model.service_model.service_name, model.name, params))

    def wiring_of(self, function):
        """Also sets the function's environment."""
        for name in ("SECRET_ID", "LIVE_URL", "ROUND_QUEUE", "WEBHOOK_QUEUE", "SLOW_QUEUE"):
            self._monkeypatch.delenv(f"ATUA_{name}", raising=False)
        for level in (template()["Globals"]["Function"], properties(function)):
            for name, value in level.get("Environment", {}).get("Variables", {}).items():
                self._monkeypatch.setenv(name, value.get("Fn::Sub") or self.ids[logical_id(value)])
        if function not in self._wirings:
            bootstrap.install(None)
            self._wirings[function] = bootstrap.wiring()
            self._wirings[function].runtime.now = lambda: self.clock()
        return self._wirings[function]

    def run(self, function, event, context=CONTEXT):
        module, _, name = properties(function)["Handler"].rpartition(".")
        bootstrap.install(self.wiring_of(function))
        self.running = function
        try:
            return getattr(importlib.import_module(module), name)(event, context)
        finally:
            self.running = None

    def invoke(self, event):
        answer = self.run("ApiFunction", event)
        return answer["statusCode"], answer["headers"], answer["body"]

    def sweep(self):
        return self.run("SweepFunction", SCHEDULED_EVENT)["queued"]

    def receive(self, queue):
        """The next batch as Lambda's event, or None."""
        url = self.ids[queue]
        messages = self.sqs.receive_message(QueueUrl=url, MaxNumberOfMessages=10).get("Messages")
        for message in messages or ():
            self.sqs.delete_message(QueueUrl=url, ReceiptHandle=message["ReceiptHandle"])
        return messages and {
            "Records": [
                {"messageId": m["MessageId"], "body": m["Body"], "eventSource": "aws:sqs"}
                for m in messages
            ]
        }

    def drain(self, name):
        """Gives the failures. A record at a time, because moto loses updates under threads."""
        failures = []
        while event := self.receive(f"{name}Queue"):
            for record in event["Records"]:
                failures += self.run(f"{name}Function", {"Records": [record]})["batchItemFailures"]
        return failures

    def run_schedule(self):
        self.sweep()
        return self.drain("Round") + self.drain("Webhook") + self.drain("Slow")

    def run_stream(self):
        """Hands the table's new changes to the stream's function, through the template's filter."""
        streams = boto3.client("dynamodbstreams")
        if self._shard_iterator is None:
            table = self.dynamodb.describe_table(TableName=self.ids["Table"])["Table"]
            stream = {"StreamArn": table["LatestStreamArn"]}
            [shard] = streams.describe_stream(**stream)["StreamDescription"]["Shards"]
            self._shard_iterator = streams.get_shard_iterator(
                **stream, ShardId=shard["ShardId"], ShardIteratorType="TRIM_HORIZON"
            )["ShardIterator"]
        batch = streams.get_records(ShardIterator=self._shard_iterator)
        self._shard_iterator = batch["NextShardIterator"]
        source = properties("StreamFunction")["Events"]["NewLogEntries"]["Properties"]
        pattern = json.loads(source["FilterCriteria"]["Filters"][0]["Pattern"])
        prefixes = tuple(each["prefix"] for each in pattern["dynamodb"]["Keys"]["sk"]["S"])
        records = [
            record
            for record in batch["Records"]
            if record["eventName"] in pattern["eventName"]
            and record["dynamodb"]["Keys"]["sk"]["S"].startswith(prefixes)
        ]
        return self.run("StreamFunction", {"Records": records})["batchItemFailures"]

    def dump(self):
        pages = self.dynamodb.get_paginator("scan").paginate(TableName=self.ids["Table"])
        stored = (item for page in pages for item in page["Items"])
        return [item for item in stored if item["pk"]["S"] not in ("keys", "heartbeat")]
