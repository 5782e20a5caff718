import os

import pytest

from atua_api import bootstrap
from tests.support.cloud import moto_cloud
from tests.support.receiver import Receiver
from tests.support.server import Server
from tests.support.service import embedded_service
from tools.dummy_aws import use_dummy_account

use_dummy_account()
os.environ["ATUA_VALIDATE_AWS_CALLS"] = "true"


@pytest.fixture(autouse=True)
def unwired():
    yield
    bootstrap.install(None)


@pytest.fixture
def api():
    """The real handlers on an SQLite table in memory, with a clock that the test moves."""
    return embedded_service()


@pytest.fixture
def cloud(monkeypatch):
    """The real handlers, wired as on Lambda, on the template's table and queues in moto."""
    with moto_cloud(monkeypatch) as service:
        yield service


@pytest.fixture
def server(tmp_path):
    """`atua serve` in a process of its own."""
    with Server(tmp_path / "data", "--allow-private-webhooks") as running:
        yield running


@pytest.fixture
def receiver():
    with Receiver() as listening:
        yield listening
