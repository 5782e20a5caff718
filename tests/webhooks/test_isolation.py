"""Which events an endpoint gets, and what one endpoint can cost another. Nothing is sent."""

import pytest

from atua_api.delivery.webhooks.sender import TimedOut
from tests.support import NEVER
from tests.support.receiver import as_in_feed
from tests.support.senders import Recording


def register(api, url="https://a.example", key=None, **more):
    return api.call("POST", "/v1/webhooks", key or api.key, {"url": url, **more}).ok


@pytest.mark.parametrize("removed", ["webhook", "match"])
def test_a_removal_stops_a_backlog_after_the_event_in_flight(api, removed):
    hook, match = register(api, scope="all"), api.stone(9)
    url = f"/v1/webhooks/{hook['id']}" if removed == "webhook" else f"/v1/matches/{match.id}"
    api.wiring.sender = sender = Recording(lambda *_: api.call("DELETE", url, api.key).status)
    assert api.run_schedule() == []
    assert len(sender.events) == 1


@pytest.mark.parametrize("skew", [-600, 600])
def test_a_webhook_starts_at_its_registration_whatever_the_clocks_say(api, skew):
    api.wiring.sender = sender = Recording()
    match = api.never()
    _, cursor = match.poll("spectator", "")
    api.clock.advance(seconds=skew)
    register(api)
    api.clock.advance(seconds=-skew)
    match.close(1)
    assert api.run_schedule() == []
    assert as_in_feed(sender.events) == match.poll("spectator", cursor)[0] != []


def test_a_webhook_is_told_which_matches_came_from_a_publishable_key(api):
    api.wiring.sender = sender = Recording()
    register(api)
    for key in (api.key, api.new_key("tests", 5)):
        assert api.call("POST", "/v1/matches", key, {"game": NEVER}).ok
        assert api.run_schedule() == []
    assert [event["from_publishable_key"] for event in sender.events] == [False, True]


def test_a_deleted_webhook_leaves_no_item_in_any_match(api):
    api.wiring.sender, hook = Recording(), register(api)
    api.never()
    assert api.run_schedule() == []
    assert api.call("DELETE", f"/v1/webhooks/{hook['id']}", api.key).status == 204
    assert "delivery#" not in repr(api.dump())


def test_on_aws_endpoints_that_hang_keep_the_quick_workers_three_seconds_once(cloud):
    waited = {"WebhookFunction": 0, "SlowFunction": 0}

    def answer(url, seconds):
        if "hanging" in url:
            waited[cloud.running] += seconds
            raise TimedOut("no answer (TimeoutError)")
        assert cloud.running == "WebhookFunction"
        return 204

    sender = Recording(answer)
    for function in waited:
        cloud.wiring_of(function).sender = sender
    stranger = cloud.new_key("stranger")
    register(cloud, "https://hanging.example", stranger)
    register(cloud)
    for _ in range(12):
        assert cloud.call("POST", "/v1/matches", stranger, {"game": NEVER}).ok
    match = cloud.never()
    assert cloud.run_stream() == cloud.drain("Webhook") == []
    delivered = [event for event in sender.events if event["match_id"] == match.id]
    assert as_in_feed(delivered) == match.events("spectator")
    for _ in range(3):
        assert cloud.run_schedule() == []
        cloud.clock.advance(hours=1)
    assert waited == {"WebhookFunction": 3, "SlowFunction": 12 * 3 * 15}


def test_on_aws_an_endpoint_that_takes_five_seconds_gets_everything(cloud):
    def answer(url, seconds):
        if seconds < 5:
            raise TimedOut("no answer (TimeoutError)")
        return 204

    sender = Recording(answer)
    for function in ("WebhookFunction", "SlowFunction"):
        cloud.wiring_of(function).sender = sender
    register(cloud)
    match = cloud.never()
    assert cloud.run_stream() == cloud.run_schedule() == []
    assert as_in_feed(sender.events[1:]) == match.events("spectator")
    assert cloud.call("GET", "/v1/webhooks", cloud.key).ok["data"][0]["last_failure"] is None
