"""Live updates under `atua serve`, where sockets drop and processes die."""

import asyncio
import json
import socket as sockets
from contextlib import closing, suppress
from random import Random

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from tests.support import NEVER
from tests.support.server import Server, atua
from tests.support.sockets import RealSocket


@pytest.fixture
def socket(server):
    with closing(RealSocket(server)) as opened:
        yield opened


def test_the_address_is_the_one_that_the_caller_used(api):
    proxied = {"x-forwarded-proto": "https", "x-forwarded-prefix": "/atua/", "host": "a.example"}
    assert api.call("GET", "/v1/live", headers=proxied).ok == {
        "url": "wss://a.example/atua/v1/live"
    }


def test_the_address_keeps_the_port_of_a_proxy(api):
    proxied = {"x-forwarded-proto": "https", "x-forwarded-port": "8443", "host": "a.example"}
    assert api.call("GET", "/v1/live", headers=proxied).ok["url"] == "wss://a.example:8443/v1/live"


def test_a_public_url_makes_the_links_and_the_sockets_address(tmp_path):
    with Server(tmp_path / "data", "--public-url", "HTTPS://a.example:8443/atua/") as server:
        assert server.call("GET", "/v1/live").ok["url"] == "wss://a.example:8443/atua/v1/live"
        assert server.play_link.startswith("https://a.example:8443/atua/play#key=")
    refused = atua("serve", "--data", tmp_path / "data", "--public-url", "a.example")
    assert refused.returncode == 2 and "must be like https://" in refused.stderr


@pytest.mark.skipif(not sockets.has_dualstack_ipv6(), reason="this machine has no IPv6")
def test_the_printed_links_work_on_every_ipv6_interface(tmp_path):
    with Server(tmp_path / "data", "--host", "::") as server:
        assert server.call("GET", "/play").status == 200


def test_a_binary_frame_closes_the_socket_as_on_aws(socket):
    socket.send(b'{"type": "ping"}')
    with pytest.raises(ConnectionClosed) as closed:
        socket.receive()
    assert closed.value.rcvd.code == 1003


def test_a_commit_by_another_process_is_pushed(server, socket):
    match = server.stone()
    socket.follow(match, "p1")
    with Server(server.data) as match.client:
        match.close(1)
    assert socket.receive()["view"]["round"] == 2


def test_a_deadline_is_pushed_though_nobody_calls(server, socket):
    match = server.stone(schedule={"type": "interval", "seconds": 2})
    round = socket.follow(match, "spectator")["view"]["round"]
    assert socket.receive()["view"]["round"] == round + 1


def test_a_revoked_key_gets_one_problem(server, socket):
    match = server.stone()
    socket.follow(match, "key")
    assert atua("keys", "revoke", server.key, "--data", server.data).returncode == 0
    assert socket.receive()["status"] == 401
    match.close(1)
    assert socket.news() == []


def test_a_socket_follows_at_most_a_hundred_things(server, socket):
    answers = [socket.follow(server.lobby(NEVER), "host") for _ in range(101)]
    assert [answer.get("status") for answer in answers] == [None] * 100 + [429]


def test_a_socket_that_follows_nothing_is_closed_and_a_follower_is_not(server, socket):
    socket.follow(server.stone(), "p1")
    with closing(RealSocket(server)) as idle:
        assert idle.news() == []
        assert idle.receive()["code"] == "too_slow"
        with pytest.raises(ConnectionClosed):
            idle.receive()
    assert socket.news() == []


def test_a_follower_who_stops_reading_is_cut_and_holds_nobody_up(server, socket):
    match = server.never(50)
    small = sockets.socket()
    small.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 4096)
    small.connect(("127.0.0.1", server.port))
    with closing(RealSocket(server, sock=small, max_queue=1, close_timeout=0)) as deaf:
        for player in match.seats:
            deaf.follow(match, player)
        socket.follow(match, "spectator")
        for round in range(1, 31):
            assert match.act(f"p{round}", "skip", round).ok
            assert [update["view"]["round"] for update in socket.news()] == [round + 1]
        with pytest.raises(ConnectionClosed):
            deaf.news()


def test_500_followers_get_every_event_once_and_in_order(server):
    matches = [server.never(20, settings={"coins": 1}) for _ in range(25)]
    url, rng = server.call("GET", "/v1/live").ok["url"], Random(0)
    heard = {(match, who): [] for match in matches for who in match.seats}
    connections = {}

    async def follow(match, who):
        wanted = {"type": "follow", "id": match.id, "credential": match.tokens[who], "after": ""}
        while True:
            with suppress(OSError, WebSocketException):
                async with connect(url, proxy=None, open_timeout=None) as connection:
                    connections[match, who] = connection
                    await connection.send(json.dumps(wanted))
                    async for text in connection:
                        update = json.loads(text)
                        heard[match, who] += update["events"]
                        wanted["after"] = update["next_cursor"]
            await asyncio.sleep(0.5)

    async def play():
        tasks = [asyncio.create_task(follow(*follower)) for follower in heard]
        for round in range(1, 7):
            for match in matches:
                assert (await asyncio.to_thread(match.act, f"p{round}", "skip", round)).ok
                if connections:
                    rng.choice(list(connections.values())).transport.abort()
            if round == 3:
                server.kill()
                await asyncio.to_thread(server.start)
        feeds = {match: await asyncio.to_thread(match.events, "p1") for match in matches}
        async with asyncio.timeout(120):
            while any(len(events) < len(feeds[match]) for (match, _), events in heard.items()):
                await asyncio.sleep(0.1)
        for task in tasks:
            task.cancel()
        return feeds

    feeds = asyncio.run(play())
    assert all(events == feeds[match] for (match, _), events in heard.items())
