"""One caller must not cost the others."""

from collections import Counter

import pytest

from tests.support import NEVER
from tests.support.client import Hosted


def cost_of(api, request):
    """Its answer, its calls to the table, and the items that it got from queries."""
    usual, used = api.table.around, Counter()

    def counting(name, call):
        found = call()
        used.update({name: 1, "items": len(found) if name == "query" else 0})
        return found

    api.table.around = counting
    try:
        return request(), +used
    finally:
        api.table.around = usual


@pytest.mark.parametrize("who", ["p1", "p2", "spectator", "host"])
def test_an_empty_poll_is_one_read_whatever_went_before(api, who):
    match = api.stone()
    assert all(match.order("p2", 1).ok for _ in range(190))
    _, cursor = match.poll(who, "")
    (events, _), used = cost_of(api, lambda: match.poll(who, cursor))
    assert (events, used) == ([], {"get": 1})


@pytest.mark.parametrize("who", ["p1", "host"])
def test_a_poll_for_one_new_event_does_not_read_the_whole_day(api, who):
    match = api.stone()
    assert all(match.order("p2", 1).ok for _ in range(190))
    _, cursor = match.poll(who, "")
    assert match.order("p1", 1).ok
    (events, _), used = cost_of(api, lambda: match.poll(who, cursor))
    assert events == match.events(who)[-1:] and used["items"] <= 2


@pytest.mark.parametrize("path", ["/spectator-token", "/host-token", "/join-code"])
def test_a_credential_is_replaced_100_times(api, path):
    match = api.lobby(NEVER)
    assert [match.post(path, who="key").code for _ in range(101)] == [None] * 100 + ["not_allowed"]


def test_an_owner_registers_100_webhooks_a_day(api):
    def register():
        return api.call("POST", "/v1/webhooks", api.key, {"url": "https://a.example"})

    for _ in range(100):
        assert api.call("DELETE", f"/v1/webhooks/{register().ok['id']}", api.key).status == 204
    assert register().status == 429
    api.clock.advance(days=1)
    assert register().ok


def test_a_delete_is_one_commit_however_long_the_match(api):
    match = api.never()
    for round in range(1, 100):
        match.close(round)
    answer, used = cost_of(api, lambda: match.call("host", "DELETE"))
    assert (answer.status, used) == (204, {"get": 1, "transact": 1})
    assert {match.call(who, "GET").status for who in match.tokens} == {404}
    assert api.run_schedule() == api.dump() == []


def test_a_lobby_from_a_publishable_key_is_erased_after_30_idle_days(api):
    key, own = api.new_key("tests", 5), api.lobby(NEVER)
    idle, started = (
        Hosted(api, api.call("POST", "/v1/matches", key, {"game": NEVER}).ok) for _ in "12"
    )
    assert idle.view()["expires_at"] == "2027-02-03T20:00:00Z"
    api.clock.advance(days=29)
    assert idle.post("/players", {"name": "A"}).ok
    assert (
        api.call("GET", f"/v1/invitations/{idle.code}").ok["expires_at"] == "2027-03-04T20:00:00Z"
    )
    assert all(started.post("/players", {"name": name}).ok for name in "AB")
    assert "expires_at" not in started.started().view() | own.view()
    for days, status in ((29, 200), (1, 404)):
        api.clock.advance(days=days)
        assert api.run_schedule() == api.run_schedule() == []
        assert [match.call("host", "GET").status for match in (idle, started, own)] == [
            status,
            200,
            200,
        ]
    assert idle.id not in repr(api.dump())


def test_the_same_qr_code_is_drawn_once(api, monkeypatch):
    url = f"/v1/invitations/{api.lobby(NEVER).code}/qr?page=https://a.example/{'x' * 480}"
    first = api.call("GET", url)
    monkeypatch.setattr("zxingcpp.create_barcode", None)
    assert api.call("GET", url) == first and first.status == 200
