"""Requests as they really come."""

import json

import pytest

from atua_api.local import gateway
from tests.support import NEVER, STONE
from tests.support.client import OWN_BAD

CLEAN = {"game": NEVER, "name": "Zoë's party", "players": [{"name": "李雷"}]}
TEXT = json.dumps(CLEAN, ensure_ascii=False, indent=2)


def create(api, body, **options):
    return api.call("POST", "/v1/matches", api.key, body, **options)


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (b"\xef\xbb\xbf" + TEXT.encode(), {}),
        (TEXT.replace("\n", "\r\n").encode() + b"\r\n", {}),
        (TEXT.replace("ë", "e\u0308").replace('"李雷"', '" 李雷\u00a0"').encode(), {}),
        (TEXT.encode(), {"content-type": "application/json; charset=UTF-8"}),
        (TEXT.encode(), {"content-type": "application/x-www-form-urlencoded"}),
        (TEXT.encode().ljust(64 * 1024), {}),
    ],
    ids=["bom", "crlf", "nfd", "charset", "curl -d", "at the limit"],
)
def test_a_body_as_tools_send_it_gives_the_same_match(api, body, headers):
    match = create(api, body, headers=headers).ok["match"]
    assert (match["name"], match["players"][0]["name"]) == ("Zoë's party", "李雷")


@pytest.mark.parametrize("scheme", ["bearer ", "BEARER ", "Bearer   "])
def test_the_scheme_is_read_in_any_case(api, scheme):
    assert api.call("GET", "/v1/matches", headers={"Authorization": scheme + api.key}).ok


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (b'{"game": ', "malformed_json"),
        (b"[" * 60_000, "malformed_json"),
        (b'{"a":' * 10_000 + b"1" + b"}" * 10_000, "malformed_json"),
        (b'{"name": "\xff"}', "malformed_json"),
        (b'{"name": "\\ud800"}', "malformed_json"),
        (b'{"close_early": NaN}', "malformed_json"),
        (b'{"name": ' + b"9" * 50_000 + b"}", "malformed_json"),
        (b'{"game": "i-never", "settings": {"coins": 1e999}}', "invalid_request"),
        (b'{"game": "i-never", "settings": {"coins": ' + b"9" * 400 + b"}}", "invalid_request"),
        (b"null", "invalid_request"),
        (b"[]", "invalid_request"),
        (b" " * (64 * 1024 + 1), "too_large"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_a_hostile_body_gets_a_problem_and_changes_nothing(api, body, code):
    assert (create(api, body).code, api.dump()) == (code, [])


@pytest.mark.parametrize(
    ("body", "pointers"),
    [
        ({}, ["/game"]),
        ({"game": "chess", "players": [{"name": "A"}]}, ["/game"]),
        ({"game": STONE, "a/b": 1}, ["/a~1b"]),
        (
            {"game": STONE, "settings": {"seats": "9", "round": 3}},
            ["/settings/seats", "/settings/round"],
        ),
        ({"game": STONE, "settings": {"seats": True}}, ["/settings/seats"]),
        ({"game": NEVER, "settings": {"drinks": "both"}}, ["/settings/drinks"]),
        ({"game": NEVER, "players": [{"name": "A", "garnets": 1}]}, ["/players/0/garnets"]),
        ({"game": NEVER, "players": [{"name": "A", "external_id": 7}]}, ["/players/0/external_id"]),
        ({"game": NEVER, "schedule": {"type": "weekly"}}, ["/schedule/type"]),
        ({"game": NEVER, "schedule": {"type": "daily", "daily": 1}}, ["/schedule/daily"]),
        ({"game": NEVER, "schedule": {"type": "interval"}}, ["/schedule/seconds"]),
    ],
)
def test_a_wrong_shape_is_pointed_at(api, body, pointers):
    assert create(api, body).pointers == pointers


def test_a_whole_number_may_have_a_point(api):
    match = api.stone()
    assert match.order("p1", 1.0).ok
    assert match.order("p1", 1.5).pointers == ["/round"]


def test_a_wrong_order_is_pointed_at(api):
    match = api.stone()
    answer = match.order("p1", 1, OWN_BAD, {"type": "swap"})
    assert answer.json["errors"] == [{"pointer": "/orders/1/target", "detail": "is required"}]
    assert match.order("p1", 1, {"type": "swap"}).pointers == ["/orders/0/target"]
    assert match.act("p1", "announce", 1, statement="x").pointers == ["/type"]
    assert match.post("/pause", {"for": 5}).pointers == ["/for"]


@pytest.mark.parametrize(
    "deadline", ["2027-01-06T20:00:00", "2027-01-06", 1799265600, "9999-12-31T23:59-23:00"]
)
def test_a_deadline_is_a_time_with_its_offset(api, deadline):
    answer = api.stone().call("host", "PUT", "/deadline", {"round": 1, "deadline": deadline})
    assert answer.pointers == ["/deadline"]


@pytest.mark.parametrize(
    "query", ["limit=0", "limit=201", "limit=x", "limit=1&limit=2", "after=x", "cursor=1"]
)
@pytest.mark.parametrize("path", ["/v1/games", "/v1/matches", "/v1/webhooks", "{match}/events"])
def test_every_list_refuses_a_bad_query(api, path, query):
    url = f"{path.format(match=f'/v1/matches/{api.stone().id}')}?{query}"
    assert api.call("GET", url, api.key).pointers == ["/" + query.split("=")[0]]


def test_a_wrong_method_is_told_the_right_ones(api):
    answer = api.call("PUT", "/v1/matches/m_1")
    assert (answer.code, answer.headers["allow"]) == (
        "method_not_allowed",
        "GET, HEAD, PATCH, DELETE",
    )
    assert api.call("GET", "/v1/nothing").code == "not_found"


def test_browsers_on_any_origin_can_call(api):
    preflight = api.call("OPTIONS", "/v1/matches/m_1/actions").headers
    assert "Idempotency-Key" in preflight["access-control-allow-headers"]
    assert int(preflight["access-control-max-age"]) >= 7200
    for answer in (api.call("GET", "/health"), api.call("GET", "/v1/matches")):
        assert answer.headers["access-control-allow-origin"] == "*"
        assert answer.headers["access-control-expose-headers"] == "ETag, Retry-After, Date"


def test_the_gateway_may_send_plain_text_and_put_a_stage_before_the_path(api):
    event = gateway.event(
        "POST", "/live/v1/matches", "", {"authorization": f"Bearer {api.key}"}, b""
    )
    event["requestContext"]["stage"] = "live"
    del event["queryStringParameters"]
    status, _, text = api.invoke(event | {"body": TEXT, "isBase64Encoded": False})
    assert (status, json.loads(text)["match"]["name"]) == (201, "Zoë's party")
    assert api.invoke(event | {"body": '"\ud800"', "isBase64Encoded": False})[0] == 400


def test_a_seat_can_act_200_times_in_a_round(api):
    match = api.stone(schedule={"type": "interval", "seconds": 600})
    assert all(match.order("p1", 1).ok for _ in range(200))
    answer = match.order("p1", 1)
    assert (answer.code, answer.headers["retry-after"]) == ("rate_limited", "600")
    assert match.view("p1")["legal_actions"] == []
    assert match.order("p2", 1).ok
    match.close(1)
    assert match.order("p1", 2).ok
