from contextlib import closing

import pytest

from tests.support.phones import HOST, Phones, chromium


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def phones(browser, server):
    with closing(Phones(browser, server.play_link.replace("127.0.0.1", HOST))) as opened:
        yield opened
