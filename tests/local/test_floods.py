"""Callers who misbehave towards a real `atua serve`. `make bench` measures what they cost."""

import json
import socket
from contextlib import closing

import pytest

from tests.support.client import eventually
from tests.support.sockets import RealSocket
from tools.bench.loads import EMPTY_CONTINUATION, PING, UNFINISHED_TEXT, open_socket, text_frame

MEGABYTE = 2**20


@pytest.mark.parametrize(("first", "frame"), [(UNFINISHED_TEXT, EMPTY_CONTINUATION), (b"", PING)])
def test_a_socket_that_sends_frames_and_no_message_is_cut(server, first, frame):
    match = server.stone()
    with closing(open_socket(server.port)) as flood:
        # A follower is not closed for being too slow, so only the frames can get it cut.
        flood.sendall(
            text_frame({"type": "follow", "id": match.id, "credential": match.tokens["p1"]})
        )
        assert flood.recv(1)
        with pytest.raises(ConnectionError):
            flood.sendall(first + frame * (MEGABYTE // len(frame)))
            eventually(lambda: flood.sendall(frame), seconds=8)
    assert server.call("GET", "/health").ok


def test_a_socket_that_sends_messages_is_not(server):
    with closing(RealSocket(server)) as socket:
        socket.follow(server.stone(), "p1")
        for _ in range(40):
            socket.send(json.dumps({"type": "ping"}) + " " * 4000)
            assert socket.receive() == {"type": "pong"}


def test_a_caller_who_asks_and_never_reads_is_cut_before_the_answers_pile_up(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=20) as greedy:
        greedy.sendall(b"GET /openapi.yaml HTTP/1.1\r\nHost: a\r\n\r\n" * 300)
        assert server.call("GET", "/health").ok
        with pytest.raises(ConnectionError):
            eventually(lambda: greedy.sendall(b"\r\n"), seconds=8)
    assert server.call("GET", "/health").ok


def test_requests_in_a_row_on_one_connection_are_all_answered(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=20) as client:
        request = b"GET /health HTTP/1.1\r\nHost: a\r\n"
        client.sendall((request + b"\r\n") * 199 + request + b"Connection: close\r\n\r\n")
        assert client.makefile("rb").read().count(b'{"status":"ok"}') == 200


def test_a_whole_request_is_answered_though_its_sender_has_closed_their_side(server):
    match = server.sealed()
    body = json.dumps({"type": "submit", "round": 1, "text": "x" * 1900})
    head = f"POST /v1/matches/{match.id}/actions HTTP/1.1\r\nHost: a\r\n"
    head += f"Authorization: Bearer {match.tokens['p1']}\r\nContent-Length: {len(body)}\r\n\r\n"
    with socket.create_connection(("127.0.0.1", server.port), 10) as peer:
        peer.sendall((head + body).encode())
        peer.shutdown(socket.SHUT_WR)
        assert peer.makefile("rb").read().startswith(b"HTTP/1.1 200")
