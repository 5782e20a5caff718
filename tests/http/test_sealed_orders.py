"""Sealed Orders, ruling by ruling."""

import csv
import io
import json

import pytest
from click.testing import CliRunner

from atua_api.cli import main
from atua_engine.match import replay
from tests.support import SEALED
from tests.support.service import embedded_service


def submit(match, who, round, text):
    return match.act(who, "submit", round, text=text)


def test_s1_the_rules_are_public_and_texts_keep_their_line_breaks(api):
    match = api.sealed(2, settings={"rules": "One.\r\nTwo."})
    assert "The host's rules: “One.\n│ Two.”" in match.briefing("spectator")["notices"]
    typed = "\ufeff Bid 3\r\n\r\n\tthen\u202e 4\x00\u2028done \n"
    assert (
        submit(match, "p1", 1, typed).ok["state"]["your_text"]["text"] == "Bid 3\n\n\tthen 4\ndone"
    )
    assert [submit(match, "p1", 1, text).status for text in (" \n", "x" * 2001)] == [422, 422]


def test_s2_a_text_and_s4_a_private_message_change_nothing_for_the_others(api):
    match = api.sealed()
    before = [match.everything(who) for who in ("p2", "spectator")]
    for text in ("first", "second"):
        assert submit(match, "p1", 1, text).ok
    assert match.host_act("tell", 1, to=["p1", "p3"], text="Psst").ok
    assert [match.everything(who) for who in ("p2", "spectator")] == before
    assert match.view()["state"]["texts"] == {"p1": {"text": "second", "entered_by": None}}
    assert match.events("p3")[-1]["text"] == "The host tells Player 3, in private: “Psst”"
    assert match.host_act("tell", 1, to=[], text="Psst").pointers == ["/to"]
    assert match.host_act("tell", 1, text="Hello").ok
    assert match.events("spectator")[-1]["data"] == {"to": None, "text": "Hello"}
    blind = api.call("POST", "/v1/matches", api.key, {"game": SEALED, "blind_host": True})
    assert blind.pointers == ["/blind_host"]


def test_s3_a_close_gives_the_host_the_texts_and_pauses(api):
    match = api.sealed(schedule={"type": "interval", "seconds": 600})
    assert submit(match, "p1", 1, "=1+1\n@home").ok
    api.clock.advance(seconds=600)
    assert (match.view()["paused"], match.view()["deadline"]) == (True, None)
    assert match.events(type="texts_opened")[0]["data"]["silent"] == ["p2", "p3"]
    assert match.events("p1", "texts_opened") == []
    rows = list(csv.DictReader(io.StringIO(match.call("host", "GET", "/round.csv").text)))
    assert [row["text"] for row in rows] == ["'=1+1\n'@home", "", ""]
    assert match.call("host", "GET", "/round.csv?round=3").code == "wrong_round"
    assert match.post("/resume").ok["deadline"]
    assert not api.sealed(settings={"wait_for_host": False}).close(1)["paused"]


def test_s5_the_host_judges_and_can_judge_again_until_it_is_settled(api, tmp_path):
    match = api.sealed()
    assert match.host_act("judge", 1, winners=["p1"], losers=["p1"]).code == "not_allowed"
    assert match.host_act("judge", 1, winners=["p9"]).code == "invalid_target"
    assert match.host_act("judge", 1, winners=["p2"]).ok["status"] == "finished"
    assert match.reopen(1).ok["result"] is None
    verdict = {"winners": ["p1"], "losers": ["p3"], "garnets": {"p1": 3}}
    assert match.host_act("judge", 1, **verdict).ok["result"] == verdict
    (tmp_path / "match.json").write_text(json.dumps(match.export()))
    assert (
        "host's word" in CliRunner().invoke(main, ["verify", str(tmp_path / "match.json")]).output
    )
    assert "garnets_won" in match.call("host", "GET", "/export.csv").text
    assert api.sealed().post("/finish").ok["result"]["winners"] == []


def test_s6_a_reveal_opens_the_texts_and_no_private_message(api):
    match = api.sealed()
    assert submit(match, "p1", 1, "My plan").ok
    assert match.host_act("tell", 1, to=["p1"], text="Psst").ok
    assert match.host_act("judge", 1, winners=["p1"]).ok
    assert match.post("/reveal").ok
    for who in ("p2", "spectator"):
        for seen in (json.dumps(match.events(who)), match.call(who, "GET", "/export").text):
            assert "My plan" in seen and "Psst" not in seen
    assert "Psst" in match.call("p1", "GET", "/export").text


def test_s4_a_recipient_learns_of_no_other_in_the_feed_or_the_export():
    def seen_by_p1(to):
        match = embedded_service().sealed()
        assert match.host_act("tell", 1, to=to, text="You are Red").ok
        assert len(match.events(type="host_told")) == len(to)
        assert match.host_act("judge", 1, winners=[]).ok and match.post("/reveal").ok
        return [
            answer.text for answer in (*match.everything("p1"), match.call("p1", "GET", "/export"))
        ]

    assert seen_by_p1(["p1", "p2", "p3"]) == seen_by_p1(["p1"])


def test_s4_recipients_who_are_told_together_learn_of_each_other(api):
    match = api.sealed()
    assert match.host_act("tell", 1, to=["p1", "p3"], together=True, text="You are Red").ok
    [told] = match.events("p3", "host_told")
    assert told["text"] == "The host tells Player 1 and Player 3, in private: “You are Red”"
    assert match.host_act("judge", 1, winners=[]).ok and match.post("/reveal").ok
    [message] = match.call("p3", "GET", "/export").ok["rounds"][0]["stood"]["messages"]
    assert message["to"] == ["p1", "p3"]


@pytest.fixture
def judged_in_the_pause(api):
    match = api.sealed()
    assert submit(match, "p1", 1, "I bid 3.").ok
    match.close(1)
    assert match.host_act("judge", 2, winners=["p1"]).ok
    return match


def test_s5_judging_in_the_pause_plays_no_further_round(judged_in_the_pause):
    match = judged_in_the_pause
    assert "I bid 3." in match.call("host", "GET", "/round.csv").text
    assert match.post("/reveal").ok
    assert [event["round"] for event in match.events("p2", "texts_opened")] == [1]
    assert match.export()["rounds"][1]["outcome"] == {"silent": []}
    assert replay.verify(replay.Export.model_validate(match.export()))


def test_s5_reopening_a_verdict_goes_back_to_the_pause(judged_in_the_pause):
    match = judged_in_the_pause
    view = match.reopen(2).ok
    assert (view["round"], view["paused"], view["deadline"], view["result"]) == (
        2,
        True,
        None,
        None,
    )
    assert "I bid 3." in match.call("host", "GET", "/round.csv").text
    assert match.host_act("judge", 2, winners=["p2"]).ok
    assert [event["round"] for event in match.events(type="texts_opened")] == [1]


def test_s5_a_round_that_was_resumed_is_played(api):
    match = api.sealed(2)
    match.close(1)
    assert match.post("/resume").ok and match.host_act("judge", 2, winners=[]).ok
    assert match.events(type="texts_opened")[-1]["data"]["silent"] == ["p1", "p2"]
    assert match.reopen(2).ok["paused"] is False


@pytest.mark.parametrize("game", ["sealed", "stone", "never"])
def test_a_moved_deadline_stands_after_a_close_by_mistake(api, game):
    match, later = getattr(api, game)(), "2027-01-10T20:00:00Z"
    assert match.call("host", "PUT", "/deadline", {"round": 1, "deadline": later}).ok
    match.close(1)
    assert match.reopen(1).ok["deadline"] == later


def test_a_moved_deadline_also_stands_through_the_hosts_own_pause(api):
    match, later = api.stone(), "2027-01-10T20:00:00Z"
    assert match.call("host", "PUT", "/deadline", {"round": 1, "deadline": later}).ok
    match.close(1)
    assert match.post("/pause").ok and match.reopen(1).ok["paused"]
    assert match.post("/resume").ok["deadline"] == later


def judged_and_reopened(api):
    match = api.sealed(2, close_early=True)
    for player in match.seats:
        match.act(player, "submit", 1, text="First").ok
    match.act("p1", "submit", 2, text="Early").ok
    match.host_act("judge", 2, winners=["p1"]).ok
    match.reopen(2).ok
    return match


def test_s5_after_a_verdict_is_undone_the_next_round_still_closes_early(api):
    match = judged_and_reopened(api)
    match.post("/resume").ok
    assert match.act("p2", "submit", 2, text="Second").ok["round"] == 3


def test_s5_after_a_verdict_is_undone_the_round_before_can_still_be_reopened(api):
    match = judged_and_reopened(api)
    assert match.view()["reopenable_round"] == 1
    assert match.reopen(1).ok["state"]["texts"]["p1"]["text"] == "First"
    assert match.events("p1")[-1]["type"] == "actions_voided"
