"""Where boto3, Powertools and the AWS CLI need a hand to agree."""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import requires
from types import SimpleNamespace

import pytest
from botocore.credentials import EC
from botocore.exceptions import ParamValidationError

from atua_api import aws, telemetry


def test_a_profile_from_aws_login_has_the_library_that_it_needs():
    assert EC is not None
    assert any(requirement.startswith("boto3[crt]") for requirement in requires("atua"))


def test_aws_region_comes_first_as_for_the_aws_cli(monkeypatch):
    assert aws.new_client("dynamodb").meta.region_name == "us-east-1"
    monkeypatch.setenv("AWS_REGION", "eu-west-3")
    assert aws.new_client("dynamodb").meta.region_name == "eu-west-3"


def test_calls_are_validated_in_the_tests(cloud):
    with pytest.raises(ParamValidationError):
        aws.new_client("dynamodb").get_item(TableName=cloud.ids["Table"], Key="no map")


def test_lines_from_several_threads_do_not_run_into_each_other(monkeypatch):
    written = []

    def write(text):  # As on Lambda: unbuffered, and giving way to other threads.
        written.append(text)
        time.sleep(0.0002)

    stream = SimpleNamespace(write=write, flush=lambda: None)
    monkeypatch.delenv("POWERTOOLS_METRICS_DISABLED", raising=False)
    monkeypatch.setattr(sys, "stdout", stream)
    monkeypatch.setattr(telemetry.logger.registered_handler, "stream", stream)

    def work(number):
        telemetry.logger.error("round closed")
        telemetry.measure("CloseDelay", number)

    with ThreadPoolExecutor(10) as pool:
        list(pool.map(work, range(100)))
    assert len(list(map(json.loads, "".join(written).splitlines()))) == 200
