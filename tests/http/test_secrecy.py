"""No secret leaks: not to a viewer, not into the table, not into a log."""

import io
import json
import re
from random import Random
from uuid import uuid4

import pytest

from atua_api.store.table import Key, Put
from atua_api.telemetry import logger
from atua_engine.catalogue import GAMES
from tests.support import NEVER, STONE
from tests.support.client import OWN_BAD, OWN_GOOD, attack, swap
from tests.support.service import embedded_service

STATEMENT = "juggled porcupines"


def what_the_others_receive(seed):
    """p2 to p4 do different things by the seed, none of which touches p1."""
    api, rng, rivals = embedded_service(), Random(seed), ["p2", "p3", "p4"]
    roster = [{"name": "p1"}, *({"name": p, "garnets": rng.randint(1, 20)} for p in rivals)]
    settings = {"garnet_transfers": True, "desirable": 20, "undesirable": 20}
    for scope in ("all", "public"):
        api.call("PUT", f"/v1/inboxes/{scope}", api.key, {"scope": scope}).ok
    match = api.stone(roster, settings=settings, blind_host=True, hosts=[{"name": "Hal"}])
    received = []

    def inbox(name):
        return api.call("GET", f"/v1/inboxes/{name}/events?limit=200", api.key).ok["data"]

    def look():
        received.append([match.everything(who) for who in ("p1", "spectator", "host", "h1")])
        received.append(inbox("public"))
        # A bot that goes by the audience tells a blind host just what their own feed has.
        assert [e["text"] for e in inbox("all") if e["audience"]["hosts"]] == [
            event["text"] for event in match.events("h1")
        ]

    for round in range(1, 5):
        for _ in range(rng.randint(0, 8)):
            player, target = rng.sample(rivals, 2)
            choices = [OWN_BAD, OWN_GOOD, attack(target), swap(target)]
            match.order(player, round, *rng.choices(choices, k=rng.randint(1, 2)))
            match.act(player, "transfer_garnets", round, to=target, amount=1)
        look()
        api.clock.advance(hours=19)
        assert api.run_schedule() == []  # Reminds whoever has no orders.
        received.append([match.order("p1", round, *o) for o in ([swap("p9")], [OWN_BAD] * 2, [])])
        look()
        api.clock.advance(hours=5)
        if round == 3:
            received.append([match.reopen(round), match.close(round)])
        look()
    return received, match.everything("key")


@pytest.mark.parametrize("seed", range(1, 6))
def test_other_players_secrets_change_not_one_byte(seed):
    (received, secrets), (usual, usual_secrets) = map(what_the_others_receive, (seed, 0))
    assert secrets != usual_secrets
    assert received == usual


def test_in_a_match_with_a_file_the_nights_answers_change_not_one_byte_for_a_villager():
    def world(seed):
        api, rng = embedded_service(), Random(seed)
        match = api.sealed(8, recipe="Night Watch", blind_host=True)
        asked = match.view("key")["waiting_for"]
        villager = next(player for player in match.seats if player not in asked)
        for player in rng.choices(asked, k=seed):
            assert match.post("/actions", match.forms(player, rng)[0], player).ok
            assert match.act(player, "submit", 1, answers={"victim": "p99"}).status >= 400
        return [match.everything(who) for who in (villager, "spectator", "host")]

    assert world(0) == world(2) == world(9)


def test_nobody_else_can_tell_an_answer_or_that_it_changed():
    def world(*answers):
        match = embedded_service().never(4)
        assert match.act("p1", "announce", 1, statement=STATEMENT).ok
        for have in answers:
            assert match.act("p2", "answer", 1, have=have).ok
        assert match.act("p3", "answer", 1, have=True).ok
        return [match.everything(who) for who in match.tokens if who != "p2"]

    assert world(True) == world(False) == world(True, False, True)


def test_nobody_can_tell_who_vetoed():
    def world(vetoer):
        api = embedded_service()
        match = api.never()
        assert match.act("p1", "announce", 1, statement=STATEMENT).ok
        assert match.act(vetoer, "veto", 1).ok
        stored = re.sub(r'"nonce":"\w+"', "", repr(api.dump()))
        return stored, [match.everything(who) for who in match.tokens]

    assert world("p2") == world("p3")


@pytest.mark.parametrize("reopenings", [0, 1, 3])
def test_a_vetoed_statement_is_in_no_view_feed_export_or_stored_item(api, reopenings):
    match = api.never()
    assert match.act("p1", "announce", 1, statement=STATEMENT, once="k" * 16).ok
    for _ in range(reopenings):
        assert match.act("p2", "answer", 1, have=True).ok
        match.close(1)
        assert match.reopen(1).ok["state"]["statement"] == STATEMENT
    ids = [event["id"] for event in match.events()]
    assert match.act("p3", "veto", 1).ok
    assert [event["id"] for event in match.events()][: len(ids)] == ids
    assert match.post("/finish").ok
    received = [match.everything(who) for who in match.tokens]
    assert "porcupines" not in repr([received, match.export(), api.dump()])
    assert "from_tile" not in repr(api.dump())


def test_a_veto_leaves_earlier_rounds_as_they_were(api):
    match = api.never()
    assert match.act("p1", "announce", 1, statement="kept").ok
    match.close(1)
    assert match.reopen(1).ok
    match.close(1)
    assert match.act("p2", "announce", 2, statement=STATEMENT).ok
    before = match.events()
    assert match.act("p3", "veto", 2).ok
    assert match.events()[: len(before)] == before


@pytest.fixture
def logs(monkeypatch, capsys):
    stream = io.StringIO()
    monkeypatch.setattr(logger.registered_handler, "stream", stream)
    level = logger.log_level
    logger.setLevel("DEBUG")
    yield lambda: stream.getvalue() + "".join(capsys.readouterr())
    logger.setLevel(level)


def test_no_credential_is_stored_or_logged_and_no_secret_is_logged(api, logs, monkeypatch):
    key = str(uuid4())
    hook = api.call("POST", "/v1/webhooks", api.key, {"url": "https://a.example"}, once=key).ok
    assert api.call("DELETE", f"/v1/webhooks/{hook['id']}", api.key).status == 204
    never, stone = api.lobby(NEVER, 1, settings={"order": "listed"}), api.stone()
    url = f"/v1/invitations/{never.code}/join"
    never.tokens["p2"] = api.call("POST", url, None, {"name": "Bo"}, once=key).ok["token"]
    assert api.call("POST", url, None, {"name": "Bo"}).code == "name_taken"
    assert never.started().act("p1", "announce", 1, statement=STATEMENT, once=key).ok
    assert stone.order("p1", 1, attack("p2"), once=key).ok
    stored = repr(api.table.table._db.execute("SELECT * FROM items").fetchall())

    # The error paths: a wrong shape, a fault in the rules, and a damaged head.
    assert never.act("p2", "answer", 1, have=STATEMENT).status == 422
    monkeypatch.setattr(GAMES[STONE], "close", lambda at, cause: int(repr(at)))
    api.clock.advance(days=1)
    assert stone.order("p1", 1, attack("p2")).ok["paused"]
    head = api.table.get(Key(never.id, "head"))
    api.table.transact(
        [Put(head._replace(body=head.body.replace('"revealed":false', '"revealed":[]')))]
    )
    failed = never.call("p2", "GET")
    assert failed.code == "internal_error"

    logged = logs()
    lines = list(map(json.loads, logged.splitlines()))
    assert all(line["request_id"] for line in lines)
    its_own = [
        line.get("message") for line in lines if line["request_id"] == failed.json["request_id"]
    ]
    assert its_own == ["request failed", "get_match"]
    assert logged.count("request failed") == logged.count("a game failed") == 1
    tokens = [token[-32:] for match in (never, stone) for token in match.tokens.values()]
    codes = [never.code, never.code.replace("-", "")]
    for credential in (*tokens, *codes, hook["secret"][6:], key):
        assert credential not in stored + logged
    assert not re.search("porcupines|destroy_rival|desirable|Settings", logged)
