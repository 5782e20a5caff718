"""Thirteen members, down to one, on the template's table in moto."""

from random import Random

from tests.support import SEALED
from tests.support.sockets import GatewaySocket


def test_a_season_is_played_down_to_one_winner(cloud):
    season, rng = cloud.season(13), Random(0)

    def still_in():
        return [member["id"] for member in season.view()["members"] if member["status"] == "in"]

    stone = season.stone(still_in()[:9], rounds=2)
    assert season.give("u13", "u1", 2).ok
    stone.act_at_random(rng)
    stone.close(1)
    season.tokens["u2"] = stone.tokens["p2"] = season.post(
        "/members/u2/substitute", {"name": "Dee"}
    ).ok["token"]
    stone.close(2)
    assert stone.reopen(2).ok
    stone.play_out()
    cloud.clock.advance(hours=24)
    assert cloud.run_schedule() == []
    assert season.view()["matches"][0]["settled"]
    closing = [seat["garnets"] for seat in stone.view()["state"]["secrets"]["players"].values()]
    assert season.garnets() == [closing[0] + 2, *closing[1:], 5, 5, 5, 3]

    socket = GatewaySocket(cloud)
    cursor = socket.follow(season, "u13")["next_cursor"]
    made = sum(season.garnets())
    while len(members := still_in()) > 1:
        if len(members) % 4 == 1:
            match = season.lobby(SEALED).started()
            assert match.act("p1", "submit", 1, text="I bid 3").ok
            assert match.host_act("judge", 1, winners=["p1"], garnets={"p1": 3}).ok
            assert match.post("/settle").ok
            made += 3
        assert season.post(f"/members/{members[-1]}/eliminate", {"heir": members[0]}).ok
    assert [member["place"] for member in season.view()["members"]] == list(range(1, 14))
    assert season.garnets() == [made] + [0] * 12
    season.check_books()
    updates = socket.news()
    assert [e for update in updates for e in update["events"]] == season.poll("u13", cursor)[0]
    assert updates[-1]["view"] == season.view("u13")
