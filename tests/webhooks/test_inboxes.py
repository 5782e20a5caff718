"""Inboxes, on SQLite and on DynamoDB."""

import pytest

from atua_api.delivery.inboxes import fetching, registry
from atua_client import stream_of
from tests.support import NEVER
from tests.support.receiver import as_in_feed

PATH = "/v1/inboxes/bot"


class Inbox:
    def __init__(self, service, scope="all"):
        self.service = service
        self.wait_for_the_stream()
        self.call("PUT", "", {"scope": scope}).ok

    def call(self, method, path, body=None):
        return self.service.call(method, PATH + path, self.service.key, body)

    def wait_for_the_stream(self):
        if run_stream := getattr(self.service, "run_stream", None):
            assert run_stream() == []

    def fetch(self, limit=200):
        self.wait_for_the_stream()
        return self.call("GET", f"/events?limit={limit}").ok["data"]

    def ack(self, *events):
        return self.call("POST", "/ack", {"through": {stream_of(e): e["id"] for e in events}})

    def drain(self, limit=200):
        drained = []
        while events := self.fetch(limit):
            drained += events
            self.ack(*events).ok
        return drained


@pytest.fixture(params=["api", "cloud"])
def service(request):
    return request.getfixturevalue(request.param)


def ids(events):
    return [event["id"] for event in events]


def test_it_gets_every_later_event_once_and_in_order(service):
    earlier = service.stone()
    _, cursor = earlier.poll("key", "")
    inbox, later, season = Inbox(service), service.never(), service.season()
    earlier.order("p1", 1).ok
    earlier.close(1)
    drained = inbox.drain(limit=3)
    for stream, since in ((earlier, cursor), (later, ""), (season, "")):
        own = [event for event in drained if stream_of(event) == stream.id]
        assert ids(own) == ids(stream.poll("key", since)[0]) != []


def test_events_come_again_until_they_are_acknowledged(service):
    inbox = Inbox(service)
    service.stone()
    first, second, *rest = events = inbox.fetch()
    assert inbox.fetch() == events
    for through in (second, second, first):
        assert inbox.ack(through).status == 204
        assert inbox.fetch() == rest


def test_making_it_again_loses_nothing(api):
    inbox, match = Inbox(api), api.stone()
    assert Inbox(api).fetch() == inbox.fetch() != []
    assert ids(inbox.drain()) == ids(match.events("key"))


def test_an_id_from_the_future_acknowledges_nothing(api):
    inbox, match = Inbox(api), api.stone()
    events = inbox.fetch()
    assert inbox.call("POST", "/ack", {"through": {match.id: "e_99_1"}}).status == 422
    assert inbox.fetch() == events


def test_the_public_scope_is_a_spectators_feed(api):
    inbox, match = Inbox(api, "public"), api.stone()
    match.order("p1", 1).ok
    assert as_in_feed(inbox.drain()) == match.events("spectator")


def test_another_owners_events_do_not_come(api):
    inbox, own = Inbox(api), api.key
    api.key = api.new_key("somebody else")
    api.stone()
    api.key = own
    assert inbox.fetch() == []


@pytest.mark.parametrize(("blind", "hosts"), [(False, ["hal"]), (True, [])])
def test_an_event_says_where_it_belongs_and_which_hosts_may_see_it(api, blind, hosts):
    match = api.stone(hosts=[{"name": "Hal", "external_id": "hal"}], room="here", blind_host=blind)
    inbox = Inbox(api)
    match.order("p1", 1).ok
    [event] = inbox.fetch()
    assert event["room"] == "here"
    assert [host["external_id"] for host in event["audience"]["hosts"]] == hosts


def test_a_host_who_has_been_removed_is_in_no_audience(api):
    match, inbox = api.stone(hosts=[{"name": "Hal"}]), Inbox(api)
    match.order("p1", 1).ok
    match.call("key", "DELETE", "/hosts/h1").ok
    assert inbox.fetch()[0]["audience"]["hosts"] == []


@pytest.mark.parametrize("limit", [1, 2, 200])
def test_matches_that_are_never_acknowledged_hold_up_only_themselves(api, limit):
    inbox = Inbox(api)
    *_, wanted = sorted((api.never() for _ in range(27)), key=lambda match: match.id)
    expected, got = ids(wanted.events("key")), []
    for _ in range(27 * len(expected)):
        if own := [event for event in inbox.fetch(limit) if event["match_id"] == wanted.id]:
            got += ids(own)
            inbox.ack(own[-1]).ok
        if got == expected:
            break
    assert got == expected


def test_an_idle_fetch_does_not_grow_with_the_matches(api):
    inbox = Inbox(api)

    def calls_of_an_idle_fetch(more_matches):
        for _ in range(more_matches):
            api.never()
        inbox.drain()
        assert api.run_schedule() == []
        api.table.calls.clear()
        assert inbox.fetch() == []
        return dict(api.table.calls)

    assert calls_of_an_idle_fetch(30) == calls_of_an_idle_fetch(90)


class Crash(BaseException):
    pass


@pytest.mark.parametrize("lands", [False, True])
def test_a_crash_at_any_write_loses_and_doubles_nothing(api, lands):
    inbox, match, got = Inbox(api), api.stone(), []

    def crashing(call):
        if lands:
            call()
        raise Crash

    for round in range(1, 4):
        match.close(round)
        api.table.before_next("transact", crashing)
        with pytest.raises(Crash):
            inbox.fetch()
        got += inbox.fetch()
        api.table.before_next("transact", crashing)
        with pytest.raises(Crash):
            inbox.ack(got[-1])
        inbox.ack(got[-1]).ok
    assert ids(got) == ids(match.events("key"))


def test_a_deleted_match_leaves_the_inbox(api):
    inbox, match = Inbox(api), api.stone()
    assert inbox.fetch()
    match.call("key", "DELETE").ok
    assert inbox.fetch() == []


def test_one_that_nobody_fetches_is_disabled_and_says_so(api):
    inbox = Inbox(api)
    api.clock.advance(days=29)
    inbox.fetch()
    api.clock.advance(days=29)
    assert api.call("GET", "/v1/inboxes", api.key).ok["data"][0]["status"] == "active"
    api.clock.advance(days=2)
    assert api.call("GET", "/v1/inboxes", api.key).ok["data"][0]["status"] == "disabled"
    assert "nobody fetched it for 30 days" in inbox.call("GET", "/events").json["detail"]


def test_a_deleted_inbox_is_erased_and_a_new_one_starts_afresh(api):
    inbox = Inbox(api)
    api.stone()
    assert inbox.fetch()
    inbox.call("DELETE", "").ok
    assert api.run_schedule() == []
    assert [row for row in api.dump() if row[0].startswith("i_")] == []
    assert Inbox(api).fetch() == []


def test_a_page_is_empty_only_at_the_end(api):
    inbox = Inbox(api)
    matches = sorted((api.lobby(NEVER) for _ in range(30)), key=lambda match: match.id)
    assert api.run_schedule() == []
    for match in matches[:-1]:
        match.call("key", "DELETE").ok
    page = inbox.call("GET", "/events?limit=1").ok
    assert [stream_of(event) for event in page["data"]] == [matches[-1].id] and not page["has_more"]


def test_a_gain_in_any_of_many_waiting_streams_is_noticed(api):
    Inbox(api)
    last = max((api.lobby(NEVER) for _ in range(210)), key=lambda match: match.id)
    assert api.run_schedule() == []
    [stored] = registry.of(api.runtime, "tests").values()
    before = fetching.digest(api.runtime, stored)
    last.post("/players", {"name": "Ana"}).ok
    assert api.run_schedule() == [] and fetching.digest(api.runtime, stored) not in ("", before)


def test_with_the_schedule_stopped_a_fetch_looks_at_each_stream_only_once(api):
    inbox = Inbox(api)
    for _ in range(100):
        api.lobby(NEVER)
    inbox.ack(*inbox.fetch(1)).ok
    api.table.calls.clear()
    assert inbox.fetch(1) and api.table.calls["get"] < 20
