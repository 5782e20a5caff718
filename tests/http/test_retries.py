"""Nothing happens twice."""

import json
from uuid import uuid4

import pytest

from atua_api.store.table import Contended, NoAnswer
from tests.support import NEVER
from tests.support.client import OWN_BAD, OWN_GOOD, Hosted

KEY = "one-request-0001"
GIVING = {"starting_garnets": 9, "garnet_transfers": True}


def give(match, **options):
    return match.act("p1", "transfer_garnets", 1, to="p2", amount=1, **options)


def garnets(match):
    return match.view("p1")["state"]["you"]["garnets"]


def test_a_repeat_changes_nothing_and_shows_the_current_view(api):
    match = api.stone(settings=GIVING)
    assert give(match, once=KEY).ok
    match.close(1)
    before = api.dump()
    assert give(match, once=KEY).ok == match.view("p1")
    assert (api.dump(), garnets(match)) == (before, 8)


def test_copies_of_one_request_at_the_same_instant_count_once(api):
    match = api.stone(settings=GIVING)
    assert all(answer.ok for answer in api.at_once([lambda: give(match, once=KEY)] * 8))
    assert garnets(match) == 8


def test_a_retried_last_answer_succeeds_though_its_round_has_closed(api):
    match = api.never(2)
    assert match.act("p1", "announce", 1, statement="x").ok
    for _ in range(2):
        assert match.act("p2", "answer", 1, have=True, once=KEY).ok["round"] == 2
    assert len(match.events(type="round_closed")) == 1


def test_a_repeat_may_spell_its_json_differently(api):
    match = api.stone()
    assert match.order("p1", 1, once=KEY).ok
    action = {"orders": [OWN_BAD], "round": 1, "type": "submit_orders"}
    assert match.post("/actions", json.dumps(action, indent=3).encode(), "p1", once=KEY).ok
    assert len(match.events("p1", "orders_submitted")) == 1


def test_a_key_serves_one_request_of_one_caller(api):
    match, other = api.stone(), api.stone()
    assert match.order("p1", 1, once=KEY).ok
    assert match.order("p2", 1, OWN_GOOD, once=KEY).ok
    assert match.order("key", 1, once=KEY, player="p3").ok
    reuses = [
        match.order("p1", 1, OWN_GOOD, once=KEY),
        match.order("key", 1, once=KEY, player="p2"),
        other.order("key", 1, once=KEY, player="p3"),
        api.call("POST", "/v1/matches", api.key, {"game": NEVER}, once=KEY),
    ]
    assert [answer.code for answer in reuses] == ["idempotency_key_reused"] * 4


def test_a_refused_request_does_not_use_up_its_key(api):
    match = api.stone()
    assert match.order("p1", 2, once=KEY).code == "wrong_round"
    assert match.order("p1", 1, once=KEY).ok


def test_a_key_is_remembered_for_24_hours(api):
    match = api.stone(settings=GIVING, schedule={"type": "manual"})
    assert give(match, once=KEY).ok
    api.table.table.drop_expired(int(api.clock().timestamp()) + 24 * 3600)
    assert give(match, once=KEY).ok["state"]["you"]["garnets"] == 8


@pytest.mark.parametrize("key", ["short", "x" * 256])
def test_a_key_has_16_to_255_characters(api, key):
    assert api.stone().order("p1", 1, once=key).pointers == ["/Idempotency-Key"]


def test_callers_whom_strangers_can_imitate_need_a_random_uuid(api):
    code, publishable = api.lobby(NEVER).code, api.new_key("tests", daily_limit=5)
    for key in (KEY, "00000000-0000-0000-0000-000000000000"):
        assert api.call(
            "POST", f"/v1/invitations/{code}/join", None, {"name": "A"}, once=key
        ).pointers
        assert api.call("POST", "/v1/matches", publishable, {"game": NEVER}, once=key).pointers


def test_a_publishable_key_cannot_repeat_its_owners_request(api):
    key = str(uuid4())
    bearers = (api.key, api.new_key("tests"), api.new_key("tests", daily_limit=5))
    made = [api.call("POST", "/v1/matches", b, {"game": NEVER}, once=key).ok for b in bearers]
    assert made[0] == made[1]
    assert made[2]["match"]["id"] != made[0]["match"]["id"]


@pytest.mark.parametrize(
    "replacement", ["/host-token", "/spectator-token", "/join-code", "/players/p1/token"]
)
def test_a_repeated_creation_gives_the_same_tokens_until_one_is_replaced(api, replacement):
    def create():
        wanted = {"game": NEVER, "players": [{"name": "A"}]}
        return api.call("POST", "/v1/matches", api.key, wanted, once=KEY)

    first = create()
    assert create() == first
    assert Hosted(api, first.ok).post(replacement, who="key").ok
    assert create().status == 401


def test_nothing_that_the_old_holder_has_opens_the_seat_again(api):
    match, key = api.lobby(NEVER, 1), str(uuid4())

    def join():
        return api.call("POST", f"/v1/invitations/{match.code}/join", None, {"name": "B"}, once=key)

    match.tokens["p2"] = join().ok["token"]
    assert match.started().act("p2", "leave", None, once=KEY).ok
    assert match.post("/players/p2/token").ok
    assert join().status == 401
    assert match.act("p2", "leave", None, once=KEY).status == 401


def test_a_repeated_substitution_gives_the_same_token_and_replaces_it_once(api):
    match = api.stone()
    first, again = (match.post("/players/p1/substitute", {"name": "Z"}, once=KEY) for _ in "12")
    assert first.ok == again.ok
    assert len(match.events(type="player_substituted")) == 1


def test_a_token_that_is_replaced_during_its_request_does_not_act(api):
    match = api.stone()

    def substitute_first(commit):
        assert match.post("/players/p1/substitute", {"name": "Z"}).ok
        commit()

    api.table.before_next("transact", substitute_first)
    assert match.order("p1", 1).status == 401
    assert match.events(type="orders_submitted") == []


@pytest.mark.parametrize("key", [KEY, None])
@pytest.mark.parametrize("fate", ["lands", "is lost", "lands late", "is overtaken", "is followed"])
def test_a_commit_whose_answer_is_lost_counts_once(api, key, fate):
    match = api.stone(settings=GIVING)

    def no_answer(commit):
        def land_now(_):
            commit()
            raise Contended("our own first attempt is in the way")

        if fate in ("lands", "is followed"):
            commit()
        if fate in ("is overtaken", "is followed"):
            assert match.order("p3", 1).ok
        if fate == "lands late":
            api.table.before_next("transact", land_now)
        raise NoAnswer("timed out")

    api.table.before_next("transact", no_answer)
    assert give(match, once=key).ok
    assert garnets(match) == 8


def test_a_table_that_stays_busy_gives_503_within_the_gateways_time(api):
    match = api.stone()

    def throttled(name, call):
        if name == "transact":
            raise Contended("throttled")
        return call()

    api.table.around = throttled
    answer = match.order("p1", 1)
    assert (answer.code, answer.headers["retry-after"]) == ("busy", "1")
    assert 5 < api.runtime.store.timer.monotonic() < 25
