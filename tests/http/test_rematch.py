"""Playing again, with nothing to type."""

import uuid
from functools import partial

from tests.support import NEVER
from tests.support.client import Hosted


def finished(match):
    assert match.post("/finish").ok
    return match


def test_twenty_phones_at_once_each_get_their_own_place_and_a_removed_player_none(api):
    match = api.never(21, settings={"coins": 2})
    assert match.call("host", "DELETE", "/players/p3").ok
    assert finished(match).call("p1", "GET", "/next").status == 404
    again = Hosted(api, match.post("/rematch", who="key").ok)
    assert match.view("p1")["next_match_id"] == again.id
    assert again.view()["settings"] == match.view()["settings"]
    who = [*again.seats, "host", "spectator"]
    places = api.at_once([partial(match.call, each, "GET", "/next") for each in who])
    assert len(again.seats) == 20
    assert [place.ok["token"] for place in places] == [again.tokens[each] for each in who]
    assert [place.ok["match"] for place in places] == [again.view(each) for each in who]
    assert match.call("p3", "GET", "/next").status == 401
    assert again.started().view()["players"][2]["name"] == "Player 4"


def test_a_match_has_one_rematch_and_a_repeat_gives_the_same(api):
    match, once = finished(api.never()), str(uuid.uuid4())
    assert match.post("/rematch", once=once).ok == match.post("/rematch", once=once).ok
    assert match.post("/rematch").code == "not_allowed"
    assert len(api.call("GET", "/v1/matches", api.key).ok["data"]) == 2


def test_no_later_token_and_no_proxy_gets_a_place(api):
    match = finished(api.stone())
    again = Hosted(api, match.post("/rematch").ok)
    assert match.call("key", "GET", "/next", player="p1").status == 403
    match.tokens["p1"] = match.post("/players/p1/token").ok["token"]
    assert again.post("/players/p2/token").ok
    assert [match.call(who, "GET", "/next").status for who in match.seats] == [404, 404, 200]


def test_a_blind_host_gets_no_way_to_a_seats_secrets(api):
    match = finished(api.stone(blind_host=True))
    match.tokens["p1"] = match.post("/players/p1/token").ok["token"]
    assert match.post("/players/p2/token").ok
    match.tokens["p2"] = match.post("/players/p2/token", who="key").ok["token"]
    for each in (match, finished(api.never())):
        assert each.post("/rematch").ok["seats"] == []
    assert [match.call(who, "GET", "/next").status for who in match.seats] == [404, 200, 200]


def test_a_rematch_descends_from_its_publishable_key(api):
    key = api.new_key("tests", daily_limit=2)
    match = Hosted(api, api.call("POST", "/v1/matches", key, {"game": NEVER}).ok)
    for name in ("Ana", "Bo"):
        assert match.post("/players", {"name": name}).ok
    again = Hosted(api, finished(match.started()).post("/rematch").ok)
    assert again.view()["expires_at"]
    assert again.post("/players", {"name": "Cy", "external_id": "c"}).status == 403
    assert finished(again.started()).post("/rematch").status == 429
