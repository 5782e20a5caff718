"""`atua serve` as a real process, treated badly."""

import json
import re
import resource
import signal
import socket
import sqlite3
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPException
from itertools import count
from pathlib import Path
from random import Random
from shutil import copy
from subprocess import PIPE, Popen

import pytest

from tests.support import STONE
from tests.support.client import eventually
from tests.support.server import Remote, Server

GIVING = {"starting_garnets": 10_000, "garnet_transfers": True, "rounds": 50, "desirable": 20}


def giving_match(server, players=3):
    return server.stone(players, settings=GIVING, schedule={"type": "manual"})


def give(match, giver, key=None):
    return match.act(giver, "transfer_garnets", 1, to="p1", amount=1, once=key)


def received(match):
    return match.view("p1")["state"]["you"]["garnets"] - 10_000


def test_a_match_left_alone_finishes_by_itself_and_survives_kill_9(server):
    match = server.lobby(
        STONE, 9, schedule={"type": "interval", "seconds": 1}, settings={"rounds": 3}
    )
    match.started()
    # Seen in the list, because a request to the match would close its rounds.
    eventually(lambda: server.call("GET", "/v1/matches?status=finished", server.key).ok["data"])
    before = match.everything("p1")
    server.kill()
    server.start()
    assert [answer.text for answer in match.everything("p1")] == [a.text for a in before]


def test_each_of_50_clients_gets_its_own_answers(server):
    matches = [giving_match(server, 10) for _ in range(5)]

    def client(seat):
        match, player = seat
        for number in range(1, 11):
            order = {"type": "destroy_own", "prefer": ["desirable", "undesirable"][number % 2]}
            for view in (match.order(player, 1, *[order] * number).ok, match.view(player)):
                assert (view["id"], view["viewer"]["player_id"]) == (match.id, player)
                assert view["state"]["you"]["orders"] == [order] * number
        return len(match.events(player, "orders_submitted"))

    with ThreadPoolExecutor(50) as pool:
        seats = [(match, player) for match in matches for player in match.seats]
        assert list(pool.map(client, seats)) == [10] * 50


def test_50_kills_under_writes_lose_and_double_nothing(server):
    rng, keys, cut_off = Random(0), (f"{number:016}" for number in count()), 0
    for _ in range(50):
        match, acknowledged, unanswered = giving_match(server, 20), 0, None
        killer = threading.Timer(rng.uniform(0.01, 0.1), server.process.kill)
        killer.start()
        for giver in match.seats[1:] * 200:
            key = next(keys)
            try:
                assert give(match, giver, key).ok
            except (OSError, HTTPException):
                unanswered = giver, key
                break
            acknowledged += 1
        server.kill()
        server.start()
        assert received(match) in (acknowledged, acknowledged + 1)
        assert give(match, *unanswered).ok
        assert received(match) == acknowledged + 1
        cut_off += acknowledged > 0
    assert cut_off > 25


def test_two_processes_share_one_folder(server):
    match = giving_match(server, 9)
    with Server(server.data) as second:
        assert (
            "atua_key_" not in second.greeting and second.play_link[-40:] == server.play_link[-40:]
        )
        ways = [Remote(server.url), Remote(second.url)]

        def write(number):
            action = {"type": "transfer_garnets", "round": 1, "to": "p1", "amount": 1}
            token = match.tokens[match.seats[1 + number % 8]]
            return (
                ways[number % 2].call("POST", f"/v1/matches/{match.id}/actions", token, action).ok
            )

        with ThreadPoolExecutor(8) as pool:
            assert all(pool.map(write, range(200)))
        timed = server.stone(schedule={"type": "interval", "seconds": 1}, settings={"rounds": 3})
        eventually(lambda: server.call("GET", "/v1/matches?status=finished", server.key).ok["data"])
    assert received(match) == 200
    assert [event["round"] for event in timed.events(type="round_closed")] == [1, 2, 3]


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_full_disk_is_a_clear_error_and_loses_nothing(server):
    match, unlimited = giving_match(server), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (600_000, unlimited[1]))
    answers = []
    while len(answers) < 180 and sum(answer.status != 200 for answer in answers) < 5:
        answers.append(give(match, "p2"))
    acknowledged = sum(answer.status == 200 for answer in answers)
    assert {answer.code for answer in answers} == {None, "busy"}
    assert "disk" in answers[-1].json["detail"]
    assert received(match) == acknowledged

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, unlimited)
    assert give(match, "p2").ok
    server.kill()
    server.start()
    assert received(match) == acknowledged + 1


def connect(server, sent):
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=20)
    connection.sendall(sent)
    return connection


def test_stalled_clients_hold_up_nobody_and_not_sigterm_either(server):
    match = giving_match(server)
    halves = [b"", b"POST /v1/mat", b"POST /v1/matches HTTP/1.1\r\nContent-Length: 99\r\n\r\n{"]
    stalled = [connect(server, half) for half in halves * 10]
    assert give(match, "p2").ok
    server.process.terminate()
    assert server.process.wait(20) in (0, -signal.SIGTERM)
    assert "Traceback" not in server.output
    for connection in stalled:
        connection.close()
    server.start()
    assert received(match) == 1


def test_sigterm_lets_a_request_under_way_finish(server):
    match = giving_match(server)
    body = b'{"type": "transfer_garnets", "round": 1, "to": "p1", "amount": 1}'
    head = (
        f"POST /v1/matches/{match.id}/actions HTTP/1.1\r\nExpect: 100-continue\r\n"
        f"Authorization: Bearer {match.tokens['p2']}\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    with connect(server, head.encode()) as connection:
        assert connection.recv(99).startswith(b"HTTP/1.1 100")
        server.process.terminate()
        time.sleep(0.3)
        connection.sendall(body)
        assert connection.recv(99).startswith(b"HTTP/1.1 200")
    server.process.wait(20)
    server.start()
    assert received(match) == 1


def test_an_endless_body_is_refused_without_waiting_for_its_end(server):
    head = f"POST /v1/matches HTTP/1.1\r\nAuthorization: Bearer {server.key}\r\n"
    endless = f"{head}Content-Length: {10**12}\r\n\r\n".encode() + b" " * 70_000
    with connect(server, endless) as connection:
        assert connection.recv(99).startswith(b"HTTP/1.1 413")


def test_a_body_that_stalls_times_out_even_after_a_whole_request(tmp_path):
    impatient = (
        "from atua_api.local import gateway; gateway.BODY_TIMEOUT = 0.2\n"
        "from atua_api.cli import main; main()"
    )
    whole = b"GET /health HTTP/1.1\r\n\r\n"
    stalled = b"POST /v1/matches HTTP/1.1\r\nContent-Length: 99\r\n\r\n{"
    with (
        Server(tmp_path / "data", command=[sys.executable, "-c", impatient]) as server,
        connect(server, whole + stalled) as connection,
    ):
        answers = connection.makefile("rb").read()
    assert re.findall(rb"HTTP/1.1 (\d+)", answers) == [b"200", b"408"]
    head, _, problem = answers.partition(b"HTTP/1.1 408")[2].partition(b"\r\n\r\n")
    assert json.loads(problem)["code"] == "too_slow"
    assert b"access-control-allow-origin: *" in head.lower()


def test_repeated_headers_are_joined(server):
    match = server.stone()
    etag = {name.lower(): text for name, text in match.call("p1", "GET").headers.items()}["etag"]
    head = [f"GET /v1/matches/{match.id} HTTP/1.1", f"Authorization: Bearer {match.tokens['p1']}"]

    def status(*headers):
        with connect(server, "\r\n".join([*head, *headers, "", ""]).encode()) as connection:
            return int(connection.recv(99).split()[1])

    assert status(f"If-None-Match: W/{etag}", 'if-none-match: "old"') == 304
    assert status(f"Authorization: Bearer {server.key}") == 401


def test_a_backup_of_a_running_server_restores(server, tmp_path):
    match = giving_match(server)
    assert give(match, "p2").ok
    (backup := tmp_path / "backup").mkdir()
    with closing(sqlite3.connect(server.data / "atua.sqlite3")) as database:
        database.execute("VACUUM INTO ?", [str(backup / "atua.sqlite3")])
    copy(server.data / "secret", backup)
    assert give(match, "p2").ok
    with Server(backup) as match.client:
        assert received(match) == 1


def test_no_byte_of_a_vetoed_statement_or_a_deleted_match_stays_on_disk(server):
    def on_disk():
        return b"".join(file.read_bytes() for file in server.data.iterdir())

    match = server.never([{"name": "Quetzalcoatl"}, {"name": "Bo"}])
    assert match.act("p1", "announce", 1, statement="juggled porcupines").ok
    assert b"porcupines" in on_disk()
    assert match.act("p2", "veto", 1).ok
    assert b"porcupines" not in on_disk() and b"Quetzalcoatl" in on_disk()
    assert match.call("host", "DELETE").status == 204
    eventually(lambda: b"Quetzalcoatl" not in on_disk())


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_endless_headers_get_431_under_a_memory_cap(server):
    assert server.call("GET", "/health", headers={"X-Long": "x" * 16_000}).ok
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    cap = int(re.search(r"VmData:\s+(\d+)", status)[1]) * 1024 + 100 * 2**20
    resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (cap, cap))
    starts = [b"GET /health HTTP/1.1\r\nX-Long: ", b"GET /"]
    held = [connect(server, starts[n % 2] + b"x" * (4 if n else 64) * 2**20) for n in range(54)]
    for connection in held:
        with connection:
            assert connection.recv(99).startswith(b"HTTP/1.1 431")
    trailer = b"POST /v1/matches HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nX-Long: "
    with connect(server, trailer + b"x" * 2**20) as connection:
        assert connection.recv(99).startswith(b"HTTP/1.1 431")
    assert server.call("GET", "/health").ok


def test_a_vetoed_statement_leaves_the_disk_once_a_backup_has_finished_reading(server):
    def on_disk():
        return any(b"porcupines" in file.read_bytes() for file in server.data.iterdir())

    match = server.never()
    assert match.act("p1", "announce", 1, statement="juggled porcupines").ok
    reading = "import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.execute('BEGIN');"
    reading += "print(db.execute('SELECT count(*) FROM items').fetchone(), flush=True); input()"
    command = [sys.executable, "-c", reading, server.data / "atua.sqlite3"]
    with Popen(command, stdin=PIPE, stdout=PIPE) as backup:
        assert backup.stdout.readline()
        assert match.act("p2", "veto", 1).ok and on_disk()
        backup.communicate(b"\n")
    eventually(lambda: not on_disk())
