"""Answers that come from a proxy, and not from Atua."""

import httpx
import pytest

from atua_client import Atua, Unreachable


def behind(*answers):
    left = list(answers)
    transport = httpx.MockTransport(lambda _: left.pop(0))
    return Atua("http://127.0.0.1:9", "key", most_tries=len(answers), transport=transport)


@pytest.mark.parametrize(
    "page",
    [
        {"html": "<p>Please sign in</p>"},
        {"text": "OK"},
        {},
        {"content": b"<p>", "headers": {"Content-Type": "application/json"}},
    ],
)
def test_a_success_that_is_not_atuas_is_no_verdict(page):
    with pytest.raises(Unreachable, match="not from Atua"):
        behind(httpx.Response(200, **page)).stream("m_1").as_key().act({})
    arrived = httpx.Response(200, json={"round": 1})
    assert behind(httpx.Response(200, **page), arrived).stream("m_1").as_key().act({}) == {
        "round": 1
    }


def test_a_retry_after_that_is_a_date_is_waited_for(monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    headers = {
        "Date": "Tue, 05 Jan 2027 20:00:00 GMT",
        "Retry-After": "Tue, 05 Jan 2027 20:00:30 GMT",
    }
    behind(httpx.Response(503, headers=headers), httpx.Response(204)).games()
    assert waits == [30]
