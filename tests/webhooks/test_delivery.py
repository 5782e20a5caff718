from datetime import UTC, datetime
from itertools import pairwise

import pytest

from atua_api.delivery.sending import LEASE
from atua_api.delivery.webhooks.sender import Sender
from atua_api.store.table import Key
from tests.support import NEVER
from tests.support.client import eventually
from tests.support.receiver import Receiver, as_in_feed
from tests.support.service import embedded_service


@pytest.fixture
def api():
    service = embedded_service(allow_private_webhooks=True)
    service.clock.now = datetime.now(UTC).replace(
        microsecond=0
    )  # The specification's library checks the timestamp.
    return service


def register(api, receiver, **more):
    return api.call("POST", "/v1/webhooks", api.key, {"url": receiver.url, **more}).ok


def state(api):
    return api.call("GET", "/v1/webhooks", api.key).ok["data"][0]


def test_a_public_webhook_gets_exactly_a_spectators_feed_and_all_gets_the_keys(api, receiver):
    with Receiver() as insider:
        public, everything = register(api, receiver), register(api, insider, scope="all")
        match = api.stone([{"name": "A", "external_id": "a"}, {"name": "B"}], blind_host=True)
        assert api.run_schedule() == []
        match.play_out()
        assert match.post("/reveal").ok
        assert api.run_schedule() == []
    assert as_in_feed(receiver.accepted(public["secret"])) == match.events("spectator")
    pushed = insider.accepted(everything["secret"])
    assert as_in_feed(pushed, of_host=True) == match.events("key")
    orders = next(event for event in pushed if event["type"] == "orders_submitted")
    assert orders["match_id"] == match.id
    assert orders["audience"] == {
        "public": False,
        "players": [{"id": "p1", "external_id": "a"}],
        "hosts": [],
    }
    assert (state(api)["status"], api.sweep()) == ("active", 0)


def test_a_webhook_gets_its_owners_events_from_its_registration_on(api, receiver):
    match = api.never()
    _, cursor = match.poll("spectator", "")
    api.clock.advance(seconds=1)
    register(api, receiver)
    assert api.call("POST", "/v1/matches", api.new_key("other"), {"game": NEVER}).ok
    match.close(1)
    assert api.run_schedule() == []
    assert as_in_feed(receiver.accepted()) == match.poll("spectator", cursor)[0]


def test_a_failure_is_retried_with_the_same_id_and_holds_back_later_events(api, receiver):
    register(api, receiver)
    receiver.script = [200, 500, 302]
    match = api.never()
    api.run_schedule()
    assert (state(api)["status"], state(api)["last_failure"]["reason"]) == ("failing", "HTTP 500")
    match.close(1)
    for seconds, posts in ((4, 2), (1, 3), (19, 3)):
        api.clock.advance(seconds=seconds)
        api.run_schedule()
        assert len(receiver.posts) == posts
    api.clock.advance(seconds=1)
    api.run_schedule()
    assert as_in_feed(receiver.accepted()) == match.events("spectator")
    ids = [post.headers["webhook-id"] for post in receiver.posts]
    assert ids[1] == ids[2] == ids[3] and len(set(ids)) == len(ids) - 2
    assert state(api)["status"] == "active"


def test_retries_run_from_five_seconds_to_days_and_then_the_webhook_is_disabled(api, receiver):
    hook, receiver.status = register(api, receiver), 503
    key = Key(api.lobby(NEVER).id, f"delivery#{hook['id']}")
    api.run_schedule()
    while delivery := api.table.get(key):
        api.clock.now = datetime.fromtimestamp(delivery.due / 1000, UTC)
        api.run_schedule()
    times = [int(post.headers["webhook-timestamp"]) for post in receiver.posts]
    gaps = [later - earlier for earlier, later in pairwise(times)]
    assert gaps == sorted(gaps) and gaps[0] in (5, 6) and sum(gaps) > 3 * 86400
    assert state(api)["status"] == "disabled"


def test_410_disables_the_webhook(api, receiver):
    register(api, receiver)
    receiver.script = [410]
    api.never()
    api.run_schedule()
    api.never()
    api.run_schedule()
    assert (state(api)["status"], len(receiver.posts)) == ("disabled", 1)


@pytest.mark.parametrize("removed", ["webhook", "match"])
def test_nothing_is_sent_or_left_once_the_webhook_or_match_is_gone(api, receiver, removed):
    hook, receiver.script = register(api, receiver), [500]
    match = api.never()
    api.run_schedule()
    url = f"/v1/webhooks/{hook['id']}" if removed == "webhook" else f"/v1/matches/{match.id}"
    assert api.call("DELETE", url, api.key).status == 204
    api.clock.advance(seconds=6)
    api.run_schedule()
    assert len(receiver.posts) == 1 and "delivery#" not in repr(api.dump())


def test_a_worker_that_dies_is_taken_over_when_its_lease_ends(api, receiver):
    class Dying(Sender):
        def post(self, *request):
            super().post(*request)
            raise MemoryError

    register(api, receiver)
    match, api.wiring.sender = api.never(), Dying(True)
    [job] = api.run_schedule()
    api.wiring.sender = Sender(True)
    assert api.work(job) and len(receiver.posts) == 1
    api.clock.now += LEASE * 1.01
    assert api.run_schedule() == []
    assert as_in_feed(receiver.accepted())[1:] == match.events("spectator")


def test_an_event_that_is_committed_during_a_delivery_is_not_left_behind(api, receiver):
    class Overtaken(Sender):
        def post(self, *request):
            if len(receiver.posts) == 1:
                match.close(1)
                assert api.work((match.id, "outbox"))
            return super().post(*request)

    register(api, receiver)
    match, api.wiring.sender = api.never(), Overtaken(True)
    assert api.run_schedule() == []
    assert as_in_feed(receiver.accepted()) == match.events("spectator")


def test_an_owner_has_ten_webhooks_and_a_repeat_makes_none(api, receiver):
    def create(key=None):
        return api.call("POST", "/v1/webhooks", api.key, {"url": receiver.url}, once=key)

    first = create("k" * 16)
    assert [create().code for _ in range(10)] == [None] * 9 + ["not_allowed"]
    assert create("k" * 16) == first
    assert "secret" not in state(api)


def test_a_receiver_that_fails_hangs_and_recovers_gets_everything_across_a_restart(
    server, receiver
):
    with Receiver() as healthy:
        hook = register(server, receiver)
        register(server, healthy)
        receiver.script = [200, 500, "hang"]
        match = server.stone(schedule={"type": "interval", "seconds": 1}, settings={"rounds": 8})
        eventually(lambda: len(receiver.posts) == 3)
        # While that one hangs, rounds close, requests are answered and the other is served.
        eventually(lambda: any(e["type"] == "match_finished" for e in healthy.accepted()))
        assert len(receiver.posts) == 3
    server.kill()
    server.start()
    feed = match.events("spectator")
    eventually(lambda: len(receiver.accepted()) >= len(feed), seconds=60)
    assert as_in_feed(receiver.accepted(hook["secret"])) == feed
