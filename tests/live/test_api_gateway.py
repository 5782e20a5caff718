"""Live updates as wired on AWS, with the table in moto."""

from atua_api import aws
from atua_api.service import keys
from tests.support.contract import check_schema
from tests.support.sockets import GatewaySocket


def stored(cloud):
    return [i for i in cloud.dump() if "follower" in i["sk"]["S"] or "socket" in i["pk"]["S"]]


def test_no_credential_is_stored_and_nothing_stays_after_a_close(cloud):
    match, socket = cloud.stone(), GatewaySocket(cloud)
    socket.follow(match, "p1")
    socket.follow(match, "key")
    assert not any(token in repr(stored(cloud)) for token in match.tokens.values())
    assert all("expires" in item for item in stored(cloud))
    socket.close()
    assert stored(cloud) == []


def test_a_socket_that_went_without_a_word_is_forgotten(cloud):
    match, socket = cloud.stone(), GatewaySocket(cloud)
    socket.follow(match, "p1")
    cloud.gateway.open.clear()
    match.close(1)
    assert socket.news() == []
    assert cloud.wiring_of("StreamFunction").board.followers(match.id) == []


def test_a_failed_push_is_sent_again_and_only_to_whom_it_failed(cloud):
    match, lucky, unlucky = cloud.stone(), GatewaySocket(cloud), GatewaySocket(cloud)
    [cursor] = {socket.follow(match, "p1")["next_cursor"] for socket in (lucky, unlucky)}
    cloud.gateway.failing = {unlucky.id}
    match.close(1)
    assert cloud.run_stream() != []
    cloud.gateway.failing = set()
    match.close(2)
    for socket in (lucky, unlucky):
        assert [e for m in socket.news() for e in m["events"]] == match.poll("p1", cursor)[0]


def test_a_commit_during_the_first_update_is_not_missed(cloud, monkeypatch):
    match, socket = cloud.stone(), GatewaySocket(cloud)
    board = cloud.wiring_of("LiveFunction").board
    add = board.add

    def add_late(follower):
        match.close(1)
        assert cloud.run_stream() == []
        add(follower)

    monkeypatch.setattr(board, "add", add_late)
    socket.send({"type": "follow", "id": match.id, "credential": match.tokens["p1"]})
    assert [update["view"]["round"] for update in socket.news()] == [1, 2]


def test_a_revoked_key_is_told_at_the_next_change_and_learns_nothing_of_it(cloud):
    match, socket = cloud.stone(), GatewaySocket(cloud)
    socket.follow(match, "key")
    assert keys.revoke(cloud.runtime.store, cloud.key)
    match.close(1)
    assert [message["status"] for message in socket.news()] == [401]


def test_the_schedule_hangs_up_on_a_socket_that_follows_nothing(cloud):
    follower, idle = GatewaySocket(cloud), GatewaySocket(cloud)
    follower.follow(cloud.stone(), "p1")
    cloud.clock.advance(seconds=11)
    assert cloud.run_schedule() == []
    assert [message["code"] for message in idle.news()] == ["too_slow"]
    assert cloud.gateway.open == {follower.id}


def test_a_socket_that_has_stopped_reading_is_closed_and_fails_no_record(cloud):
    match, reading, deaf = cloud.stone(), GatewaySocket(cloud), GatewaySocket(cloud)
    for socket in (reading, deaf):
        socket.follow(match, "p1")
    cloud.gateway.not_reading = {deaf.id}
    match.close(1)
    assert [update["view"]["round"] for update in reading.news()] == [2]
    assert cloud.gateway.open == {reading.id}
    followers = cloud.wiring_of("StreamFunction").board.followers(match.id)
    assert [follower.socket for follower in followers] == [reading.id]


def test_nobody_is_dropped_when_the_whole_api_is_over_its_rate(cloud):
    match, socket = cloud.stone(), GatewaySocket(cloud)
    cursor = socket.follow(match, "p1")["next_cursor"]
    cloud.gateway.is_over_its_rate = True
    match.close(1)
    assert cloud.run_stream() != []
    cloud.gateway.is_over_its_rate = False
    match.close(2)
    assert [e for update in socket.news() for e in update["events"]] == match.poll("p1", cursor)[0]


def test_a_push_is_tried_once_and_waits_a_second_at_most():
    config = aws.sockets_client("ws://127.0.0.1:9/live").meta.config
    assert (config.retries["total_max_attempts"], config.read_timeout) == (1, 1)


def test_live_updates_are_woken_before_webhooks(cloud):
    assert cloud.call("POST", "/v1/webhooks", cloud.key, {"url": "http://127.0.0.1:9"}).ok
    match, socket = cloud.stone(), GatewaySocket(cloud)
    socket.follow(match, "p1")
    cloud.aws_calls.clear()
    match.close(1)
    assert socket.news()
    calls = [call for _, call, _ in cloud.aws_calls["StreamFunction"]]
    [marker] = [
        number
        for number, (_, _, call) in enumerate(cloud.aws_calls["StreamFunction"])
        if call.get("Key", {}).get("sk") == {"S": "announced"}
    ]
    assert calls.index("POST") < marker


def test_the_contract_has_the_gateways_own_frames():
    failure = {"message": "Internal server error", "connectionId": "a=", "requestId": "b="}
    check_schema("LiveMessage", failure)
