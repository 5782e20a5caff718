"""L1, L2 and L5: holdings, gifts and the roster."""

import csv
import io
import uuid

import pytest

from tests.support import NEVER
from tests.support.client import Season
from tests.support.senders import Recording


def test_l1_every_change_is_an_entry_and_nothing_goes_below_zero(api):
    season = api.season()
    assert season.enter("u1", 2, " Token  of Life ").ok
    assert season.give("u1", "u2", 1, "token of life").ok
    assert season.enter("external:x3", -5, "Garnet").ok
    refused = [
        season.enter("u3", -1),
        season.give("u1", "u2", 6),
        season.give("u1", "u1", 1),
        season.enter("u1", 0),
    ]
    assert [answer.code for answer in refused] == [
        "not_enough",
        "not_enough",
        "not_allowed",
        "invalid_request",
    ]
    assert season.enter("u1", 1, "İ" * 30).pointers == ["/asset"]
    assert season.give("u1", "external:x2", 1).status == 403
    assert season.view("u2")["members"][1]["holdings"] == {"garnets": 5, "token of life": 1}
    assert [entry["reason"] for entry in season.ledger("u2")] == [
        "Opening balance",
        "A gift from Member 1",
    ]
    season.check_books()


@pytest.mark.parametrize("is_open", [False, True])
def test_l2_a_secret_gift_changes_not_one_byte_for_a_third_member_or_a_spectator(api, is_open):
    key = api.new_key("tests", daily_limit=5)  # So that it has a time of expiry, too.
    season = Season(
        api, api.call("POST", "/v1/seasons", key, {"name": "S", "open_holdings": is_open}).ok
    )
    for name in "ABC":
        added = season.post("/members", {"name": name, "garnets": 5}).ok
        season.tokens[added["member_id"]] = added["token"]

    def seen():
        return [
            [
                *season.everything(who),
                season.call(who, "GET", "/ledger"),
                season.call(who, "GET", "/ledger.csv"),
            ]
            for who in ("u3", "spectator")
        ]

    before = seen()
    api.clock.advance(hours=1)
    assert season.give("u1", "u2", 3).ok
    assert (seen() == before) != is_open
    assert (season.view("u3")["members"][0]["holdings"] is None) != is_open


def test_a_repeated_gift_is_given_once_and_many_at_once_never_overdraw(api):
    season, once = api.season(), str(uuid.uuid4())
    assert season.give("u1", "u2", 1, once=once).ok == season.give("u1", "u2", 1, once=once).ok
    answers = api.at_once([lambda: season.give("u1", "u3", 1)] * 9)
    assert sorted(answer.status for answer in answers) == [200] * 4 + [409] * 5
    assert season.garnets() == [0, 6, 9]


def test_the_csv_has_text_as_text(api):
    season = api.season([{"name": "=cmd()"}, {"name": "007"}])
    assert season.enter("u1", 2, "@risk", "-2+3").ok and season.enter("u2", 1).ok
    assert season.enter("u1", -1, "@risk").ok
    text = season.call("host", "GET", "/ledger.csv").text
    rows = list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))
    assert [(row["name"], row["asset"], row["amount"], row["reason"]) for row in rows] == [
        ("'=cmd()", "'@risk", "2", "'-2+3"),
        ("'007", "garnets", "1", "Because"),
        ("'=cmd()", "'@risk", "-1", "Because"),
    ]


def test_l5_places_follow_the_order_of_going_out_and_an_heir_keeps_the_garnets(api):
    season = api.season()
    assert season.post("/members/u1/eliminate", {"heir": "u1"}).code == "not_allowed"
    assert season.post("/members/u1/eliminate", {"heir": "u2"}).ok
    view = season.post("/members/u3/eliminate").ok
    assert [(m["status"], m["place"]) for m in view["members"]] == [
        ("out", 3),
        ("in", 1),
        ("out", 2),
    ]
    assert season.briefing("u1")["headline"] == "Member 2 has won the season."
    assert season.give("u3", "u2", 1).code == "not_allowed"
    view = season.post("/members/u1/reinstate").ok
    assert ([m["place"] for m in view["members"]], season.garnets()) == (
        [None, None, 3],
        [0, 10, 5],
    )


def test_l5_only_a_member_who_never_played_and_holds_nothing_can_be_deleted(api):
    season = api.season(4, garnets=0)
    assert season.lobby(NEVER, members=["u1", "u2"]).started().call("host", "DELETE").status == 204
    assert season.enter("u3", 1).ok
    assert [season.call("host", "DELETE", f"/members/u{n}").status for n in (1, 3, 4)] == [
        409,
        409,
        200,
    ]
    assert season.call("u4", "GET").json["detail"] == "The host has removed you from this season."


def test_a_guest_joins_by_the_code(api):
    season = api.season()
    assert api.call("GET", f"/v1/invitations/{season.code}").ok["season_id"] == season.id
    joined = api.call("POST", f"/v1/invitations/{season.code}/join", body={"name": "Dee"}).ok
    assert joined["season"]["viewer"] == {"role": "member", "member_id": "u4"}
    assert season.post("/join-code").ok
    assert api.call("GET", f"/v1/invitations/{season.code}").status == 404


def test_only_a_webhook_for_seasons_gets_their_own_events(api):
    urls = []
    api.wiring.sender = sender = Recording(lambda url, _: urls.append(url) or 204)
    for name, seasons in (("plain", False), ("seasons", True)):
        assert api.call(
            "POST", "/v1/webhooks", api.key, {"url": f"https://{name}.example", "seasons": seasons}
        ).ok
    season = api.season()
    match = season.lobby(NEVER)
    assert api.run_schedule() == []
    sent = {
        (url, event.get("match_id"), event["season_id"])
        for url, event in zip(urls, sender.events, strict=True)
    }
    assert sent == {
        ("https://plain.example", match.id, season.id),
        ("https://seasons.example", match.id, season.id),
        ("https://seasons.example", None, season.id),
    }


def test_what_comes_from_a_publishable_key_is_counted_distrusted_and_expires(api):
    key = api.new_key("tests", daily_limit=2)
    assert (
        api.call("POST", "/v1/seasons", key, {"name": "S", "members": [{"name": "A"}]}).status
        == 403
    )
    season = Season(api, api.call("POST", "/v1/seasons", key, {"name": "S"}).ok)
    assert season.post("/members", {"name": "A", "external_id": "a"}).status == 403
    assert season.post("/members", {"name": "A"}).ok and season.post("/members", {"name": "B"}).ok
    wanted = [{"game": NEVER, "metadata": {"a": "b"}}, {"game": NEVER}, {"game": NEVER}]
    assert [season.post("/matches", body).status for body in wanted] == [403, 201, 429]
    api.clock.advance(days=31)
    for _ in range(3):
        assert api.run_schedule() == []
    assert [row for row in api.dump() if not row[0].startswith("tally")] == []
