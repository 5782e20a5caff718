"""Getting back in (H3), rematches by one link, practices, and a look at the players' forms."""

from datetime import datetime, timedelta
from uuid import uuid4

import pytest

from tests.support import NEVER, SEALED, STONE
from tests.support.client import Hosted

QUICK = {"type": "interval", "seconds": 3000}


class Claim:
    def __init__(self, stream, name="Player 1", once=None, address="192.0.2.1", **more):
        self.stream, self.path = stream, f"/v1/invitations/{stream.code}/claims"
        stream.client.address = address
        self.made = stream.client.call("POST", self.path, None, {"name": name, **more}, once=once)
        self.id = self.made.json.get("claim_id")

    def ask(self, secret=None):
        return self.stream.client.call(
            "GET", f"{self.path}/{self.id}", secret or self.made.json["secret"]
        )

    @property
    def status(self):
        return self.ask().ok["status"]

    def approve(self, who="host"):
        return self.stream.post(f"/claims/{self.id}/approve", who=who)

    def refuse(self, who):
        return self.stream.call(who, "DELETE", f"/claims/{self.id}")


def test_an_approved_claim_gives_the_seat_to_the_claimant_alone(api):
    match = api.stone()
    claim = Claim(match, " player  1")
    at_once = claim.made.json["approvable_at"]
    assert claim.ask().ok == {"status": "waiting", "token": None, "approvable_at": at_once}
    assert match.view()["claims"][0]["check"] == claim.made.json["check"]
    assert "atua_" not in claim.approve().text
    assert match.call("p1", "GET").status == 401 and "claims" not in match.view()
    match.tokens["p1"] = claim.ask().ok["token"]
    assert match.view("p1")["viewer"]["player_id"] == "p1"
    assert match.events("p2")[-1]["type"] == "token_replaced"


def test_only_the_seat_and_the_hosts_learn_of_a_claim(api):
    match = api.stone(blind_host=True)
    before = [match.everything(who) for who in ("p2", "spectator")]
    claim = Claim(match)
    assert [match.everything(who) for who in ("p2", "spectator")] == before
    for who in ("p1", "host"):
        assert match.view(who)["claims"][0]["id"] == claim.id
        assert match.events(who)[-1]["type"] == "seat_claimed"
    assert (claim.refuse("p2").status, claim.approve("p1").status) == (404, 403)


@pytest.mark.parametrize("ending", ["seat", "host", "a day", "token", "code", "another claim"])
def test_a_claim_is_refused_or_lapses(api, ending):
    match = api.stone(schedule={"type": "manual"})
    claim = Claim(match)
    {
        "seat": lambda: claim.refuse("p1").ok,
        "host": lambda: claim.refuse("host").ok,
        "a day": lambda: api.clock.advance(days=1),
        "token": lambda: match.post("/players/p1/token").ok,
        "code": lambda: match.post("/join-code").ok,
        "another claim": lambda: Claim(match).approve().ok,
    }[ending]()
    assert (claim.status, claim.approve().status) == ("refused", 404)


def test_an_approved_claim_gives_no_later_token(api):
    match = api.stone()
    claim = Claim(match)
    claim.approve().ok
    match.post("/players/p1/substitute", {"name": "Dee"}).ok
    assert claim.ask().ok == {"status": "refused", "token": None}


def test_no_other_credential_opens_a_claim(api):
    match = api.stone()
    claim, other = Claim(match), Claim(match, "Player 2")
    claim.approve().ok
    for secret in (other.made.json["secret"], match.tokens["host"], api.key):
        assert claim.ask(secret).status == 401


@pytest.mark.parametrize(("schedule", "minutes"), [({"type": "manual"}, 720), (QUICK, 10)])
def test_a_blind_host_must_give_the_seat_time_to_refuse(api, schedule, minutes):
    match = api.stone(blind_host=True, schedule=schedule, hosts=[{"name": "Hal"}])
    claim = Claim(match)
    api.clock.advance(minutes=minutes - 1)
    assert claim.approve().status == claim.approve("h1").status == 409
    assert "approve_claim" not in match.briefing()["can"]
    api.clock.advance(minutes=1)
    assert claim.approve().ok


def test_a_blind_host_cannot_shorten_the_wait_by_shortening_the_rounds(api):
    match = api.stone(blind_host=True)
    match.call("host", "PATCH", "", {"schedule": QUICK}).ok
    match.close(1)
    claim = Claim(match)
    api.clock.advance(minutes=10)
    assert claim.approve().code == "not_allowed"


def test_a_player_who_claims_and_refuses_their_own_seat_blocks_nobody_elses(api):
    match = api.stone()
    for _ in range(20):
        Claim(match, "Player 2").refuse("p2").ok
    assert (Claim(match, "Player 2").made.status, Claim(match).made.status) == (429, 201)


def test_a_rematch_ends_a_waiting_claim_and_keeps_an_approved_one(api):
    match = api.never()
    waiting, approved = Claim(match), Claim(match, "Player 2")
    approved.approve().ok
    rematch = played_again(api, match)
    assert (waiting.status, approved.status) == ("refused", "approved")
    assert Claim(match).id == rematch.view()["claims"][0]["id"]
    rematch.call("host", "DELETE").ok
    assert Claim(match).id == match.view()["claims"][0]["id"]


def test_the_key_and_the_host_of_a_party_need_not_wait(api):
    assert Claim(api.stone(blind_host=True)).approve("key").ok
    assert Claim(api.never()).approve().ok


def test_a_host_who_has_approved_a_claim_cannot_become_blind(api):
    lobby = api.lobby(STONE, 2)
    Claim(lobby).approve().ok
    assert lobby.call("host", "PATCH", "", {"blind_host": True}).code == "not_allowed"


def test_a_seat_that_a_blind_host_gave_out_after_the_end_does_not_lead_to_the_rematch(api):
    match = api.stone(blind_host=True)
    match.post("/finish").ok
    claim = Claim(match)
    claim.approve().ok
    match.tokens["p1"] = claim.ask().ok["token"]
    match.post("/rematch").ok
    assert match.call("p1", "GET", "/next").status == 404


def test_a_substitute_claims_a_members_place_in_a_running_season(api):
    season = api.season()
    match = season.stone()
    claim = Claim(season, "Member 2", new_name="Dee")
    claim.approve().ok
    assert match.call("p2", "GET").status == 401
    match.tokens["p2"] = claim.ask().ok["token"]
    assert match.view("p2")["players"][1]["name"] == "Dee"


def test_a_claim_that_could_not_be_approved_is_refused_at_once(api):
    match = api.stone(hosts=[{"name": "Hal"}])
    assert Claim(match, "Hal").made.status == Claim(match, "host").made.status == 404
    assert Claim(match, new_name="player 2").made.code == "name_taken"
    assert [Claim(match).made.status for _ in range(4)] == [201, 201, 201, 409]


def test_a_repeat_makes_one_claim(api):
    match, once = api.stone(), str(uuid4())
    assert Claim(match, once=once).made.ok == Claim(match, once=once).made.ok
    assert len(match.view()["claims"]) == 1


def played_again(api, match):
    match.post("/finish").ok
    return Hosted(api, match.post("/rematch").ok)


def test_the_first_join_code_serves_each_rematch_until_one_replaces_its_own(api):
    first = api.never()
    third = played_again(api, played_again(api, first).started())
    invitation = f"/v1/invitations/{first.code}"
    assert (
        api.call("POST", f"{invitation}/join", None, {"name": "Dee"}).ok["match"]["id"] == third.id
    )
    third.post("/join-code").ok
    assert api.call("GET", invitation).status == 404


def test_a_match_that_started_short_comes_back_with_its_seats_and_starts_as_it_is(api):
    short = api.lobby(STONE, 3)
    short.post("/start", {"seats": 3}).ok
    second = played_again(api, short)
    assert api.call("GET", f"/v1/invitations/{second.code}").ok["free_seats"] == 6
    third = played_again(api, second.started())
    third.post("/players", {"name": "Dee"}).ok
    assert len(third.started().view()["players"]) == 4


@pytest.mark.parametrize("game", [STONE, NEVER, SEALED])
def test_a_practice_uses_no_allowance_and_is_open_to_whoever_is_invited(api, game):
    publishable, match = api.new_key("tests", daily_limit=1), api.stone()
    for bearer, code in ((publishable, None), (match.tokens["p1"], None), (None, match.code)):
        made = api.call("POST", "/v1/practices", bearer, {"game": game, "code": code}).ok
        assert (made["match"]["status"], len(made["seats"])) == ("active", 3)
    assert api.call("POST", "/v1/matches", publishable, {"game": game}).status == 201
    assert len(api.call("GET", "/v1/matches", api.key).ok["data"]) == 2


def test_a_practice_breeds_no_other_match(api):
    practice = Hosted(api, api.call("POST", "/v1/practices", api.key, {"game": NEVER}).ok)
    practice.post("/finish").ok
    assert practice.post("/rematch").code == "not_allowed"
    assert (
        api.call("POST", "/v1/practices", practice.tokens["p1"], {"game": NEVER}).code
        == "not_allowed"
    )
    assert api.call("POST", "/v1/practices", None, {"game": NEVER}).status == 401


def test_a_practice_cannot_be_made_into_a_real_match(api):
    practice = Hosted(api, api.call("POST", "/v1/practices", api.key, {"game": NEVER}).ok)
    answers = [
        practice.call("host", "PATCH", "", {"schedule": QUICK}),
        *(
            practice.post(path, {"name": "Dee"})
            for path in ("/players", "/players/p2/substitute", "/hosts")
        ),
    ]
    assert [answer.code for answer in answers] == ["not_allowed"] * 4


def test_stand_ins_avoid_taken_names_and_stop_where_nobody_more_can_be_seated(api, monkeypatch):
    lobby = api.lobby(SEALED, [{"name": "stand-in 1"}])
    assert len(lobby.post("/players-forms", {}).ok["data"][0]["players"]) == 3
    monkeypatch.setattr("atua_engine.match.seats.MAX_PLAYERS_EVER", 1)
    assert lobby.post("/players-forms", {}).code == "match_full"


def test_a_host_sees_each_question_as_a_player_will_and_nothing_is_kept(api):
    lobby = api.lobby(SEALED, recipe="Hidden roles")
    before = api.dump()
    forms = lobby.post("/players-forms", {}).ok["data"]
    assert len(forms) == 3 and api.dump() == before
    match = api.sealed()
    match.close(1)
    door = {"name": "door", "kind": "choice", "options": ["Red"]}
    asking = {"type": "ask", "round": 2, "questions": [{"text": "Which?", "fields": [door]}]}
    [form] = match.post("/players-forms", {"action": asking}).ok["data"]
    assert (len(form["players"]), form["action"]["schema"]["description"]) == (3, "Which?")
    assert api.stone(blind_host=True).post("/players-forms", {}).status == 403


FAST = {"type": "interval", "seconds": 1200}


def wait_of(claim):
    made_at = next(c for c in claim.stream.view()["claims"] if c["id"] == claim.id)["made_at"]
    approvable_at = claim.ask().ok["approvable_at"]
    return datetime.fromisoformat(approvable_at) - datetime.fromisoformat(made_at)


def move_deadline(match, **ahead):
    deadline = (match.client.clock() + timedelta(**ahead)).isoformat()
    match.call("host", "PUT", "/deadline", {"round": 1, "deadline": deadline}).ok


@pytest.mark.parametrize(
    "slow_down", [lambda match: match.post("/pause").ok, lambda m: move_deadline(m, hours=9)]
)
@pytest.mark.parametrize("claims_first", [False, True])
def test_a_blind_host_who_slows_a_fast_match_down_waits_12_hours(api, slow_down, claims_first):
    match = api.stone(blind_host=True, schedule=FAST)
    claim = claims_first and Claim(match)
    slow_down(match)
    claim = claim or Claim(match)
    api.clock.advance(minutes=11)
    assert claim.approve().code == "not_allowed" and wait_of(claim) == timedelta(hours=12)
    api.clock.advance(hours=12)
    assert claim.approve().ok


def test_speeding_up_again_does_not_shorten_the_wait(api):
    match = api.stone(blind_host=True, schedule=FAST)
    match.post("/pause").ok
    during_the_pause = Claim(match)
    api.clock.advance(minutes=11)
    match.post("/resume").ok
    assert during_the_pause.approve().code == "not_allowed"
    assert wait_of(Claim(match, "Player 2")) == timedelta(minutes=10)


def test_one_round_that_lasted_an_hour_makes_every_later_wait_long(api):
    match = api.stone(blind_host=True, schedule=FAST)
    match.post("/pause").ok
    api.clock.advance(hours=8)
    match.post("/resume").ok
    match.close(1)
    assert wait_of(Claim(match)) == timedelta(hours=12)


def test_one_address_cannot_use_up_the_claims_that_others_need(api):
    match = api.never(30)
    for _ in range(8):
        made = [Claim(match, f"Player {n}") for n in (1, 1, 1, 1, *range(2, 31))]
        for claim in made:
            if claim.id:
                claim.refuse("host").ok
    assert Claim(match).made.code == "rate_limited"
    waiting = [Claim(match, f"Player {n}", address="2001:db8::1") for n in (1, 1, 1, *range(2, 31))]
    assert waiting[-1].made.code == "not_allowed"
    assert Claim(match, "Player 30", address="2001:db8::2").made.code == "not_allowed"
    assert Claim(match, address="192.0.2.7").approve().ok


def test_one_token_or_address_cannot_use_up_the_practices_that_others_need(api):
    match, api.checks_contract = api.lobby(NEVER, 2), False

    def practise(token=None, **code):
        return api.call("POST", "/v1/practices", token, {"game": NEVER, **code}).code

    assert [practise(match.tokens["p1"]) for _ in range(101)] == [None] * 100 + ["rate_limited"]
    assert [practise(code=match.code) for _ in range(101)] == [None] * 100 + ["rate_limited"]
    assert practise(match.tokens["p2"]) is None
    api.address = "192.0.2.7"
    assert practise(code=match.code) is None
