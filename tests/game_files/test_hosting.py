"""A match with a file, through the API: failures, mends, blind hosts, seasons and rematches."""

import json
from datetime import timedelta

import pytest

from atua_api import sandbox
from atua_api.service import refused_files
from atua_engine.match import replay
from tests.support import SEALED
from tests.support.game_files import ASK, RARE, RECIPES, adding, game_file, line_of

BROKEN = adding("raise ValueError(f'hush {game.players[1].answer.n}')  # here")
HOURLY = {"type": "interval", "seconds": 3600}
CHECKED = game_file(
    start='game.ask("?", n=Number(0, 100_000), check=fair)',
    top="GARNETS = True\nGIFTS = True",
    more=f"""
        def fair(game, player, answer):
            if answer.n == {RARE}:
                return 1 // 0
            if answer.n > player.garnets:
                return "You cannot pay that."
    """,
)
WITH_GARNETS = [{"name": name, "garnets": 5} for name in ("Ana", "Bo")]


def submit(match, round, **numbers):
    for player, number in numbers.items():
        match.act(player, "submit", round, answers={"n": number}).ok


def points(match):
    return [own["points"] for own in match.view()["state"]["values"].values()]


def failed(api, **options):
    match = api.sealed(2, settings={"file": BROKEN}, schedule=HOURLY, **options)
    submit(match, 1, p1=RARE, p2=5)
    api.clock.advance(hours=1)
    assert api.run_schedule() == []
    return match


def verified(export):
    return replay.verify(replay.Export.model_validate(export), sandbox.files())


def test_a_refusal_has_the_line_and_what_the_bots_did(api):  # F10
    text = game_file("1 // 0  # here")
    refused = api.call("POST", "/v1/matches", api.key, {"game": SEALED, "settings": {"file": text}})
    assert (refused.status, refused.code) == (422, "bad_game_file")
    assert refused.json["line"] == line_of(text) and "Bot 1 answered" in refused.json["detail"]
    assert api.call("GET", "/v1/matches", api.key).ok["data"] == []


def test_refused_files_have_a_daily_limit(api, monkeypatch):
    monkeypatch.setattr(refused_files, "REFUSED_IN_A_DAY", 2)
    body = {"game": SEALED, "settings": {"file": "oops"}}
    statuses = [api.call("POST", "/v1/matches", api.key, body).status for _ in range(3)]
    assert statuses == [422, 422, 429] and api.lobby(SEALED)
    api.clock.advance(days=1)
    assert api.lobby(SEALED, settings={"file": BROKEN})


@pytest.mark.parametrize(
    "more",
    [{"rules": "Mine."}, {"options": {"round": 2}}, {"options": {"rounds": "2"}}, {"title": "X"}],
)
def test_settings_that_do_not_fit_the_file_are_refused(api, more):
    body = {"game": SEALED, "settings": {"file": RECIPES["Lone Bid"], **more}}
    [pointer] = api.call("POST", "/v1/matches", api.key, body).pointers
    assert pointer.startswith(f"/settings/{next(iter(more))}")


def test_a_lobby_changes_its_options_its_file_and_back_to_none(api):
    match = api.lobby(SEALED, 3, recipe="Lone Bid")
    changed = match.call("host", "PATCH", body={"settings": {"options": {"rounds": 1}}}).ok
    assert changed["settings"]["options"] == {"rounds": 1}
    changed = match.call("host", "PATCH", body={"settings": {"file": BROKEN}}).ok
    assert changed["untried_lines"] == [line_of(BROKEN)]
    assert match.call("host", "GET", "/game-file").text == BROKEN
    match.call("host", "PATCH", body={"recipe": "Vote"}).ok
    assert match.call("host", "GET", "/game-file").status == 404


def test_only_hosts_get_the_file_or_its_hash_until_the_reveal(api):  # F7
    match = api.sealed(2, settings={"file": BROKEN})
    file_hash = match.view()["settings"]["file_hash"]
    match.post("/finish").ok
    for who in ("p1", "spectator"):
        assert match.call(who, "GET", "/game-file").code == "forbidden"
        assert match.view(who)["settings"]["title"] == "A Test"
        seen = "".join(each.text for each in match.everything(who))
        assert file_hash not in seen and "def close" not in seen
    assert "def close" not in "".join(each.text for each in match.everything("host"))
    match.post("/reveal").ok
    assert match.call("p1", "GET", "/game-file").text == BROKEN


def test_a_failure_holds_the_round_and_only_the_hosts_learn_why(api):  # F3
    match = failed(api)
    view, [told] = match.view(), match.events(type="file_failed")
    assert (view["round"], view["paused"], points(match)) == (1, True, [0, 0])
    assert told["data"]["line"] == line_of(BROKEN) and "hush 5" in told["data"]["message"]
    assert "hush" not in "".join(each.text for each in match.everything("p1"))
    assert match.act("p2", "submit", 1, answers={"n": 6}).status == 409
    assert match.post("/resume").ok["paused"]
    assert len(match.events(type="file_failed")) == 2


def test_a_failing_start_is_refused_and_the_lobby_stays(api):
    text = game_file(start=f"1 // (len(game.players) - 3)\n{ASK}")
    match = api.lobby(SEALED, 3, settings={"file": text})
    assert match.post("/start").code == "game_file_failed"
    assert match.view()["status"] == "lobby"


def test_a_match_that_failed_was_mended_and_reopened_verifies_until_a_score_is_changed(api):  # F4
    match = failed(api)
    api.clock.advance(days=2)
    mend = {"type": "mend", "round": 1, "file": adding(f"game.players[0].points -= {RARE}")}
    dry_run = match.post("/host-actions?dry_run=true", mend).ok
    assert "Player 2 now has 5" in " ".join(event["text"] for event in dry_run["events"])
    assert points(match) == [0, 0]
    view = match.post(f"/host-actions?preview={dry_run['preview']}", mend).ok
    assert (view["round"], view["paused"], points(match)) == (2, False, [0, 5])
    assert match.events("p1", "file_changed")

    match.reopen(1).ok
    assert points(match) == [0, 0]
    submit(match, 1, p2=6)
    match.close(1)
    submit(match, 2, p1=7)
    assert match.close(2)["result"]["winners"] == ["p1"] and points(match) == [7, 6]
    match.post("/settle").ok
    export = match.export()
    assert len(verified(export)) == 2
    changed = json.loads(json.dumps(export).replace('"points": 6', '"points": 8'))
    with pytest.raises(replay.Discrepancy, match="round 1"):
        verified(changed)

    rematch = match.post("/rematch").ok["match"]
    assert api.call("GET", f"/v1/matches/{rematch['id']}/game-file", api.key).text == mend["file"]


def test_a_mend_must_keep_the_values_and_starts_a_new_attribute_as_none(api):
    match = failed(api)
    other = BROKEN.replace('PUBLIC = {"points"', 'SECRET = {"points"')
    assert match.host_act("mend", 1, file=other).code == "bad_game_file"
    match.host_act("mend", 1, file=adding("print(game.new)", start=f"game.new = 1\n{ASK}")).ok
    assert match.events(type="file_printed")[0]["data"]["text"] == "None"


def test_a_host_can_update_beside_a_file_and_asks_only_once_it_is_dropped(api):  # F5
    match = failed(api)
    assert match.host_act("ask", 1, rules="Mine.").code == "not_allowed"
    match.host_act("mend", 1, file=None).ok
    round = match.view()["round"]
    match.host_act("update", round, table="Name, points\nPlayer 1, 3").ok
    match.host_act("ask", round, rules="Mine.").ok
    match.host_act("judge", round, winners=["p1"]).ok
    match.post("/settle").ok
    assert verified(match.export())


def test_a_match_whose_file_was_mended_and_then_dropped_verifies(api):  # F4
    match = api.sealed(2, settings={"file": adding()})
    match.host_act("mend", 1, file=adding("print('mended')")).ok
    match.close(1)
    match.host_act("mend", 2, file=None).ok
    match.host_act("ask", 2, questions=[]).ok
    match.host_act("judge", 2, winners=["p1"]).ok
    match.post("/settle").ok
    export = match.export()
    assert export["rounds"][1]["stood"]["mend"] == {"settings": None}
    assert verified(export)


def test_the_file_reads_what_a_host_has_updated(api):
    match = api.sealed(2, settings={"file": adding(rounds=1)})
    match.host_act("update", 1, table="Name, points\nPlayer 2, 9").ok
    submit(match, 1, p1=8)
    assert match.close(1)["result"]["winners"] == ["p2"]


def test_a_checked_answer_bars_a_gift_and_is_voided_by_an_update(api):  # F6
    match = api.sealed(WITH_GARNETS, settings={"file": CHECKED})
    refused = match.act("p1", "submit", 1, answers={"n": 6})
    assert refused.code == "invalid_request" and "You cannot pay that." in refused.json["detail"]
    submit(match, 1, p1=5)
    assert match.act("p1", "transfer_garnets", 1, to="p2", amount=1).status == 409
    match.host_act("update", 1, table="Name, garnets\nAna, 4").ok
    assert "p1" in match.view()["waiting_for"]


def test_a_check_that_fails_refuses_one_answer_and_pauses_once(api):
    match = api.sealed(WITH_GARNETS, settings={"file": CHECKED}, schedule=HOURLY)
    before = [each.text for each in match.everything("p2")]
    assert match.act("p1", "submit", 1, answers={"n": RARE}).code == "game_file_failed"
    assert match.events(type="file_failed")
    assert [each.text for each in match.everything("p2")] == before
    for is_paused in (True, False):
        api.clock.advance(hours=1)
        api.run_schedule()
        assert match.view()["paused"] is is_paused
        match.post("/resume")
    assert match.view()["status"] == "finished"


def test_a_blind_host_cannot_steer_the_file_and_the_key_can(api):  # F8
    match = api.sealed(2, settings={"file": BROKEN}, schedule=HOURLY, blind_host=True)
    assert match.call("p1", "GET", "/game-file").text == BROKEN
    sooner = {"round": 1, "deadline": (api.clock() + timedelta(minutes=5)).isoformat()}
    for refused in (
        match.post("/close-round", {"round": 1}),
        match.call("host", "PUT", "/deadline", sooner),
        match.call("host", "PATCH", body={"schedule": {"type": "manual"}}),
        match.host_act("mend", 1, file=None),
        match.host_act("judge", 1, winners=["p1"]),
        match.host_act("update", 1, table="Name, points\nPlayer 1, 3"),
        match.host_act("show", 1, name="X", text="Y"),
    ):
        assert refused.code == "forbidden"
    match.host_act("tell", 1, text="Good luck.").ok
    submit(match, 1, p1=RARE, p2=4321)
    api.clock.advance(hours=1)
    api.run_schedule()
    [told] = match.events(type="file_failed")
    assert told["data"]["line"] == line_of(BROKEN)
    seen = "".join(each.text for each in match.everything("host"))
    assert "hush" not in seen and "4321" not in seen.replace(match.id, "")
    match.host_act("mend", 1, file=adding(), who="key").ok
    assert match.reopen(1).code == "forbidden"


def test_a_file_that_asks_the_host_cannot_have_a_blind_one(api):
    body = {"game": SEALED, "recipe": "Caption Contest", "blind_host": True}
    assert api.call("POST", "/v1/matches", api.key, body).status in (409, 422)


def test_renaming_and_substituting_change_the_words_and_no_result(api):
    match = api.sealed(2, settings={"file": adding("game.tell(f'{game.players[0]} leads.')")})
    submit(match, 1, p1=RARE)
    match.post("/players/p1/substitute", {"name": "Zoe"}).ok
    match.close(1)
    assert "Zoe leads." in match.events("spectator", "host_told")[-1]["text"]
    assert match.close(2)["result"]["winners"] == ["p1"]


def test_a_season_stakes_garnets_pays_prizes_and_takes_them_back_on_a_reopening(api):
    text = game_file(
        """
        top = most(game.players, lambda player: player.answer.n)
        game.end(top, garnets={top[0]: 4}, prizes={top[0]: {"token of life": 1}})
        """,
        'game.ask("?", n=Number(spends="garnets", default=0))',
        "GARNETS = True",
    )
    season = api.season(3)
    match = season.lobby(SEALED, settings={"file": text}, close_early=True).started()
    submit(match, 1, p1=3, p2=1, p3=0)
    match.reopen(1).ok
    submit(match, 1, p2=5)
    match.close(1)
    match.post("/settle").ok
    assert season.garnets() == [2, 4, 5]
    assert season.view()["members"][1]["holdings"]["token of life"] == 1
    season.check_books()


def test_a_verdict_for_the_jury_is_a_failure_that_can_be_mended(api):
    season = api.season(3)
    season.post("/members/u3/eliminate", {}).ok
    text = game_file("game.end(game.jury)")
    match = season.lobby(SEALED, settings={"file": text}, members=["u1", "u2", "u3"]).started()
    assert match.close(1)["paused"] and match.events(type="file_failed")
    ended = match.host_act("mend", 1, file=game_file("game.end(game.players[:1])")).ok
    assert ended["result"]["winners"] == ["p1"]


def test_anybody_practises_a_recipe_and_only_a_host_their_own_file(api):
    match = api.lobby(SEALED, 2)

    def practise(who, **wanted):
        return api.call("POST", "/v1/practices", match.tokens[who], {"game": SEALED, **wanted})

    assert len(practise("p1", recipe="Second Price", players=5).ok["seats"]) == 5
    assert practise("p1", settings={"file": BROKEN}).code == "forbidden"
    assert practise("host", settings={"file": BROKEN}).ok["match"]["status"] == "active"
    assert practise("p1", recipe="Drop Four", players=3).pointers == ["/players"]
