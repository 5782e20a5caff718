"""One caller must not cost the others."""

from collections import Counter
from random import Random

import pytest

from atua_engine import allowances, look_alikes
from atua_engine.match import replay
from tests.support import NEVER, SEALED
from tests.support.client import Hosted, Season


def cost_of(api, request):
    """Its answer, its calls to the table, and the items that it got from queries."""
    usual, used = api.table.around, Counter()

    def counting(name, call):
        found = call()
        used.update({name: 1, "items": len(found) if name == "query" else 0})
        return found

    api.table.around = counting
    try:
        return request(), +used
    finally:
        api.table.around = usual


@pytest.mark.parametrize("who", ["p1", "p2", "spectator", "host"])
def test_an_empty_poll_is_one_read_whatever_went_before(api, who):
    match = api.stone()
    assert all(match.order("p2", 1).ok for _ in range(190))
    _, cursor = match.poll(who, "")
    (events, _), used = cost_of(api, lambda: match.poll(who, cursor))
    assert (events, used) == ([], {"get": 1})


@pytest.mark.parametrize("who", ["p1", "host"])
def test_a_poll_for_one_new_event_does_not_read_the_whole_day(api, who):
    match = api.stone()
    assert all(match.order("p2", 1).ok for _ in range(190))
    _, cursor = match.poll(who, "")
    assert match.order("p1", 1).ok
    (events, _), used = cost_of(api, lambda: match.poll(who, cursor))
    assert events == match.events(who)[-1:] and used["items"] <= 2


def costs_after_gifts(api, gifts):
    """Of each kind of read, once two members have exchanged this many gifts."""
    season = api.season()
    _, cursor = season.poll("spectator", "")
    for number in range(gifts):
        assert season.give(*(("u1", "u2") if number % 2 else ("u2", "u1")), 1).ok
    middle = season.events()[-40]["id"]
    assert season.call("host", "PATCH", "/members/u3", {"name": "Cy"}).ok
    reads = [
        ("spectator", f"/events?after={cursor}"),
        ("u3", "/events"),
        ("u3", "/ledger?limit=1"),
        ("u1", "/ledger?limit=1"),
        ("host", f"/events?limit=5&after={middle}"),
    ]
    return [cost_of(api, lambda r=r: season.call(r[0], "GET", r[1]).ok)[1] for r in reads]


def test_a_read_costs_the_same_however_many_secrets_it_passes_over(api):
    assert costs_after_gifts(api, 112) == costs_after_gifts(api, 512)


@pytest.mark.parametrize("limit", [1, 7, 200])
def test_every_viewer_pages_through_interleaved_secrets_whole(api, limit):
    match, rng, told = api.sealed(20), Random(limit), {"p1": [], "p2": [], "host": []}
    for number in range(150):
        to = rng.choice([["p1"], ["p2"], ["p1", "p3"], match.seats, None, ["p3"], ["p3"]])
        round = match.view()["round"] if number % 50 else match.close(number // 50 + 1)["round"]
        assert match.host_act("tell", round, to=to, together=True, text=str(number)).ok
        for who in (who for who in told if who == "host" or who in (to or told)):
            told[who].append(str(number))
    for who, texts in told.items():
        events, _ = match.poll(who, "", limit)
        assert [e["data"]["text"] for e in events if e["type"] == "host_told"] == texts
        assert events == match.events(who)


def test_each_name_is_worked_out_once_and_not_at_all_past_the_daily_limit(api, monkeypatch):
    worked_out, skeleton = [], look_alikes._skeleton
    monkeypatch.setattr(look_alikes, "_skeleton", lambda t: worked_out.append(t) or skeleton(t))
    season = published_season(api, daily_limit=2)
    for number in range(50):
        assert season.post("/members", {"name": "\ufdfa" * 38 + f"{number:02}"}).ok
    assert season.post("/matches", {"game": NEVER}).ok
    assert season.post("/matches", {"game": NEVER}).status == 429
    assert len(worked_out) <= 2 * 50


@pytest.mark.parametrize(
    "path", ["/spectator-token", "/host-token", "/join-code", "/players/p1/token"]
)
def test_a_credential_is_replaced_100_times_a_day_whatever_became_of_the_others(api, path):
    match = api.lobby(NEVER, 2)
    assert [match.post(path, who="key").code for _ in range(101)] == [None] * 100 + ["rate_limited"]
    assert match.post("/players/p2/token", who="key").ok
    api.clock.advance(days=1)
    assert match.post(path, who="key").ok


def test_seats_that_were_left_are_free_and_the_last_places_are_the_hosts(api):
    match = api.never(settings={"late_joining": True})

    def join(name):
        return api.call("POST", f"/v1/invitations/{match.code}/join", None, {"name": name})

    for number in range(147):
        match.tokens[f"guest {number}"] = join(f"Guest {number}").ok["token"]
        assert match.act(f"guest {number}", "leave", None).ok
    assert join("Ivy").code == "match_full"
    assert match.post("/players", {"name": "Ivy"}).ok
    assert [match.call(f"guest {n}", "GET").status for n in (0, 146)] == [401, 200]
    match.close(1)
    assert match.post("/finish").ok and replay.verify(replay.Export.model_validate(match.export()))


def test_latecomers_with_external_ids_never_outgrow_a_transaction(api):
    match = api.never()
    for number in range(120):
        assert match.post("/players", {"name": f"Guest {number}", "external_id": f"g{number}"}).ok
        assert match.act("key", "leave", None, player=f"external:g{number}").ok
    assert match.post("/finish").ok and match.call("host", "DELETE").status == 204


def published(api, game, **options):
    made = api.call("POST", "/v1/matches", api.new_key("tests", 5), {"game": game, **options}).ok
    match = Hosted(api, made)
    for name in "AB":
        seated = match.post("/players", {"name": name}).ok
        match.tokens[seated["player_id"]] = seated["token"]
    return match.started()


def published_season(api, daily_limit=5):
    key = api.new_key("tests", daily_limit)
    return Season(api, api.call("POST", "/v1/seasons", key, {"name": "Open"}).ok)


def test_each_seat_of_a_match_from_a_publishable_key_has_an_allowance_of_bytes(api):
    match, own = published(api, SEALED), api.sealed()
    before = match.everything("p2")
    codes = [match.act("p1", "submit", 1, text="🙂" * 2000).code for _ in range(122)]
    assert codes == [None] * 121 + ["not_allowed"]
    assert match.everything("p2") == before and match.act("p2", "submit", 1, text="Mine").ok
    match.close(1)
    assert match.briefing("p1")["actions"] == []
    assert all(own.act("p1", "submit", 1, text="🙂" * 2000).ok for _ in range(122))


def test_a_host_who_has_used_up_their_bytes_can_still_repair_and_end(api, monkeypatch):
    monkeypatch.setattr(allowances, "HOST_BYTES", 100)
    match, season = published(api, SEALED), published_season(api)
    assert season.post("/members", {"name": "Ana"}).ok
    assert [match.host_act("tell", 1, text="Hi").code for _ in "12"] == [None, "not_allowed"]
    assert [season.enter("u1", 1).code for _ in "12"] == [None, "not_allowed"]
    assert match.post("/players/p1/token").ok and match.post("/finish").ok


def test_a_started_match_from_a_publishable_key_expires_once_it_is_idle(api):
    manual = {"type": "manual"}
    idle, used = (published(api, SEALED, schedule=manual) for _ in "12")
    api.clock.advance(days=100)
    before = used.everything("p2")
    assert used.act("p1", "submit", 1, text="Still here").ok
    assert used.everything("p2") == before
    for days, statuses in ((79, [200, 200]), (1, [404, 200]), (120, [404, 404])):
        api.clock.advance(days=days)
        assert api.run_schedule() == api.run_schedule() == []
        assert [match.call("host", "GET").status for match in (idle, used)] == statuses


def test_a_season_from_a_publishable_key_stays_while_its_match_is_played(api):
    season = published_season(api)
    assert all(season.post("/members", {"name": name}).ok for name in "AB")
    made = season.post("/matches", {"game": SEALED, "schedule": {"type": "manual"}}).ok["match"]
    season.tokens |= dict.fromkeys(("u1", "u2"))
    match = season.hosted(made).started()
    api.clock.advance(days=170)
    match.close(1)
    for days, status in ((20, 200), (170, 404)):
        api.clock.advance(days=days)
        assert api.run_schedule() == api.run_schedule() == []
        assert [each.call("host", "GET").status for each in (season, match)] == [status] * 2


def test_an_owner_registers_100_webhooks_a_day(api):
    def register():
        return api.call("POST", "/v1/webhooks", api.key, {"url": "https://a.example"})

    for _ in range(100):
        assert api.call("DELETE", f"/v1/webhooks/{register().ok['id']}", api.key).status == 204
    assert register().status == 429
    api.clock.advance(days=1)
    assert register().ok


def test_a_delete_is_one_commit_however_long_the_match(api):
    match = api.never()
    for round in range(1, 100):
        match.close(round)
    answer, used = cost_of(api, lambda: match.call("host", "DELETE"))
    assert (answer.status, used) == (204, {"get": 1, "transact": 1})
    assert {match.call(who, "GET").status for who in match.tokens} == {404}
    assert api.run_schedule() == api.dump() == []


def test_a_lobby_from_a_publishable_key_is_erased_after_30_idle_days(api):
    key, own = api.new_key("tests", 5), api.lobby(NEVER)
    idle, started = (
        Hosted(api, api.call("POST", "/v1/matches", key, {"game": NEVER}).ok) for _ in "12"
    )
    assert idle.view()["expires_at"] == "2027-02-03T20:00:00Z"
    api.clock.advance(days=29)
    assert idle.post("/players", {"name": "A"}).ok
    assert (
        api.call("GET", f"/v1/invitations/{idle.code}").ok["expires_at"] == "2027-03-04T20:00:00Z"
    )
    assert all(started.post("/players", {"name": name}).ok for name in "AB")
    assert started.started().view()["expires_at"] == "2027-08-01T20:00:00Z"
    assert "expires_at" not in own.view()
    for days, status in ((29, 200), (1, 404)):
        api.clock.advance(days=days)
        assert api.run_schedule() == api.run_schedule() == []
        assert [match.call("host", "GET").status for match in (idle, started, own)] == [
            status,
            200,
            200,
        ]
    assert idle.id not in repr(api.dump())


def test_the_same_qr_code_is_drawn_once(api, monkeypatch):
    url = f"/v1/invitations/{api.lobby(NEVER).code}/qr?page=https://a.example/{'x' * 480}"
    first = api.call("GET", url)
    monkeypatch.setattr("zxingcpp.create_barcode", None)
    assert api.call("GET", url) == first and first.status == 200


@pytest.mark.parametrize("path, body", [("substitute", {"name": "New"}), ("token", None)])
def test_a_seat_whose_bytes_are_used_up_can_be_repaired(api, path, body):
    match = published(api, SEALED)
    while match.act("p1", "submit", 1, text="🙂" * 2000).code is None:
        pass
    match.tokens["p1"] = match.post(f"/players/p1/{path}", body).ok["token"]
    assert match.act("p1", "submit", 1, text="A fresh start").ok
