"""A command does what its preview showed, or nothing. A table adds its amounts once."""

import pytest

from tests.support import SEALED

ADD = {"table": "Name\tpoints\nPlayer 1\t3\nPlayer 2\t1", "add": True}
VALUES = {"points": {"start": 0}, "hand": {"start": []}}


def previewed(stream, path, body, who="host"):
    """Makes a dry run, and gives a function that sends the command with its token."""
    token = stream.post(f"{path}?dry_run=true", body, who).ok["preview"]
    return lambda sent=body, **options: stream.post(f"{path}?preview={token}", sent, who, **options)


def points(match):
    return [own["points"] for own in match.view()["state"]["values"].values()]


def test_a_gift_after_the_preview_of_a_seasons_table_is_not_undone(api):
    season = api.season()
    apply = previewed(season, "/table", {"table": "Member 1\t5\nMember 2\t9"})
    season.give("u1", "u3", 2).ok
    assert apply().code == "changed_since_preview" and season.garnets() == [3, 5, 7]


def test_a_preview_holds_through_time_and_changes_that_it_did_not_show(api):
    season = api.season()
    apply = previewed(season, "/table", {"table": "Member 2\t9"})
    api.clock.advance(days=2)
    season.give("u1", "u3", 2).ok
    assert apply(once="the same request twice").ok == apply(once="the same request twice").ok
    assert season.garnets() == [3, 9, 7]


def test_two_hosts_who_previewed_the_same_table_add_it_once(api):
    match = api.sealed(settings={"values": VALUES}, hosts=[{"name": "Kim"}])
    update = {"type": "update", "round": 1, **ADD}
    first, second = (previewed(match, "/host-actions", update, who) for who in ("host", "h1"))
    assert first().ok and second().code == "changed_since_preview"
    assert points(match) == [3, 1, 0]


def test_a_close_is_bound_to_the_answers_that_it_showed_but_not_to_its_deadline_or_draws(api):
    match = api.sealed(recipe="Minority game", settings={"wait_for_host": False})
    close = previewed(match, "/close-round", {"round": 1})
    match.act("p1", "submit", 1, answers={"door": "Red"}).ok
    assert close().code == "changed_since_preview"
    close = previewed(match, "/close-round", {"round": 1})
    api.clock.advance(hours=13)
    assert close().ok["round"] == 2


def test_a_token_serves_only_the_command_that_it_showed(api):
    match, other = api.sealed(), api.sealed()
    tell = {"type": "tell", "round": 1, "text": "Hello"}
    assert (
        previewed(match, "/host-actions", tell)(tell | {"text": "Bye"}).code
        == "changed_since_preview"
    )
    foreign = other.post("/host-actions?dry_run=true", tell).ok["preview"]
    for token in (foreign, "", "9" * 30, "1-%C3%A9", "9999999999999999-a"):
        assert match.post(f"/host-actions?preview={token}", tell).code == "changed_since_preview"
    assert match.post(f"/pause?preview={foreign}").pointers == ["/preview"]


def test_a_blind_host_learns_nothing_from_a_preview_token(api):
    match = api.stone(blind_host=True)
    token = match.post("/close-round?dry_run=true", {"round": 1}, "key").ok["preview"]
    assert match.post(f"/close-round?preview={token}", {"round": 1}).code == "forbidden"


def test_the_same_amounts_are_added_once_in_a_round_unless_the_host_says_again(api):
    match = api.sealed(settings={"values": VALUES})
    match.host_act("update", 1, **ADD).ok
    reordered = ADD | {"table": "points,Name,Message\n1,player 2,Hello\n3,Player 1,"}
    assert match.host_act("update", 1, **reordered).code == "already_applied"
    match.host_act("update", 1, **ADD, again=True).ok
    match.close(1)
    match.host_act("update", 2, **ADD).ok
    assert points(match) == [9, 3, 0]


@pytest.mark.parametrize(
    "undoing",
    [
        {"table": "Name\tpoints\thand\nPlayer 1\t0\t-"},
        {"table": "Name\tpoints\thand\nPlayer 1\t-9\t-"},
        None,
    ],
)
def test_amounts_that_were_undone_can_be_added_again(api, undoing):
    match = api.sealed(settings={"values": VALUES})
    match.close(1)
    add = {"table": "Name\tpoints\thand\nPlayer 1\t3\tAce", "add": True}
    match.host_act("update", 2, **add).ok
    assert match.host_act("update", 2, **add).code == "already_applied"
    if undoing:
        match.host_act("update", 2, **undoing).ok
    else:
        match.reopen(1).ok
        match.close(1)
    assert match.host_act("update", 2, **add).ok["state"]["values"]["p1"]["hand"] == ["Ace"]


def test_a_season_takes_the_same_amounts_once_a_day(api):
    season, add = api.season(), {"table": "Member 1\t2\nIda\t1", "add": True, "new_members": True}
    season.post("/table", add).ok
    api.clock.advance(hours=23)
    assert season.post("/table", add).code == "already_applied"
    season.post("/table", add | {"again": True}).ok
    api.clock.advance(hours=24)
    season.post("/table", add).ok
    assert season.garnets() == [11, 5, 5, 3]


@pytest.mark.parametrize(
    ("known", "twin"),
    [("token of life", "Tokens of  Life"), ("lives", "life"), ("box", "boxes"), ("ruby", "rubies")],
)
def test_a_new_asset_cannot_be_the_plural_or_singular_of_another(api, known, twin):
    season = api.season()
    season.enter("u1", 2, known).ok
    match = season.lobby(SEALED).started()
    for refusal in (
        season.enter("u2", 1, twin),
        season.give("u1", "u2", 1, twin),
        season.post("/table", {"table": "Name\tWon\nMember 2\t1", "columns": {"Won": twin}}),
        match.host_act("judge", 1, winners=[], prizes={"p1": {twin: 1}}),
    ):
        assert refusal.code == "not_allowed" and f"“{known}”" in refusal.json["detail"]
    assert season.enter("u2", 1, known.upper()).ok and season.enter("u2", 1, "lifeline").ok
