"""Input as people and their tools send it."""

from urllib.parse import quote, urljoin

import pytest

from tests.support import NEVER, STONE
from tests.support.client import OWN_BAD, Hosted
from tests.support.contract import contract


def create(api, game, **more):
    return api.call("POST", "/v1/matches", api.key, {"game": game, **more})


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *(("Ana", "Ana\U000e0100"), ("Ana", "Аna"), ("ana", "Аna"), ("Bo", "Вo"), ("Bo", "Βο")),
        *(("O'Neil", "O’Neil"), ("O'Neil", "O´Neil"), ("Ana-Lu", "Ana–Lu"), ("Ana", "An\u17b4a")),
    ],
)
def test_names_that_look_the_same_do_not_share_a_match(api, one, other):
    for names in ((one, other), (other, one)):
        assert create(api, NEVER, players=[{"name": name} for name in names]).code == "name_taken"


def test_names_that_can_be_told_apart_do(api):
    names = [
        "Ian",
        "lan",
        "Marn",
        "Mam",
        "B0",
        "BO",
        "P1",
        "Pl",
        "Bjørn",
        "Bjorn",
        "李",
        "李雷",
        "Иван",
    ]
    assert create(api, NEVER, players=[{"name": name} for name in names]).ok


@pytest.mark.parametrize("name", ["\U000e0100", "\u17b4", "\u180b", "\u2800"])
def test_what_cannot_be_seen_is_no_name(api, name):
    assert create(api, NEVER, players=[{"name": name}]).pointers == ["/players/0/name"]


@pytest.mark.parametrize("gap", ["\n", " \r\n\r\n ", "\t", "\u2028", " \u2068"])
def test_a_pasted_sentence_is_tidied(api, gap):
    match = api.never()
    assert match.act("p1", "announce", 1, statement=f"I never{gap}flew").ok
    assert match.close(1)["state"]["last_round"]["statement"] == "I never flew"
    assert match.reopen(1, f"Too{gap}soon").ok
    assert match.events(type="round_reopened")[0]["data"]["reason"] == "Too soon"


@pytest.mark.parametrize(
    "keyboard",
    [("0123456789", "۰۱۲۳۴۵۶۷۸۹"), ("0123456789", "०१२३४५६७८९"), ("ABCEHKMPTX", "авсенкмртх")],
)
def test_a_join_code_is_found_from_any_keyboard(api, keyboard):
    for match in (api.lobby(NEVER) for _ in range(20)):
        typed = match.code.translate(str.maketrans(*keyboard))
        assert api.call("GET", f"/v1/invitations/{quote(typed)}").ok


def test_null_means_not_given_everywhere(api):
    optional = dict.fromkeys(
        ("name", "players", "settings", "schedule", "close_early", "blind_host")
    )
    assert create(api, NEVER, **optional).ok["match"]["settings"]["coins"] == 6
    players = [{"name": name, "external_id": None, "garnets": None} for name in "AB"]
    daily = {"type": "daily", "at": None, "time_zone": None}
    made = create(
        api, STONE, players=players, settings={"seats": 2, "rounds": None}, schedule=daily
    )
    match = Hosted(api, made.ok)
    assert match.post("/start", b"null").ok["settings"]["rounds"] == 14
    assert match.order("p1", 1, OWN_BAD | {"target": None}).ok
    assert match.post("/close-round", {"round": None}).pointers == ["/round"]


@pytest.mark.parametrize("path", ["/health", "/play", "/v1/games", "/v1/matches", "/nothing"])
def test_head_is_get_without_the_body(server, path):
    head, get = (server.call(method, path) for method in ("HEAD", "GET"))
    assert (head.status, head.text) == (get.status, "")
    assert int(head.headers["content-length"]) == len(get.text.encode())


@pytest.mark.parametrize("page", ["play", "docs"])
def test_a_page_is_found_with_a_slash_also_at_a_sub_path(api, page):
    location = api.call("GET", f"/{page}/").headers["location"]
    assert urljoin(f"https://a.example/atua/{page}/", location) == f"https://a.example/atua/{page}"


def test_the_contracts_server_is_wherever_the_contract_is():
    [server] = contract()["servers"]
    assert (
        urljoin("https://a.example/atua/openapi.yaml", server["url"]) == "https://a.example/atua/"
    )


def test_a_hint_about_seats_comes_only_where_it_helps(api):
    def too_many(game, count):
        return create(api, game, players=[{"name": f"P{n}"} for n in range(count)]).json["detail"]

    assert "`settings.seats`" in too_many(STONE, 13)
    assert "settings" not in too_many(STONE, 21) + too_many(NEVER, 51)
    starts = [(STONE, 3, None), (STONE, 3, 5), (STONE, 1, None), (NEVER, 3, 5)]
    details = [api.lobby(g, n).post("/start", {"seats": s}).json["detail"] for g, n, s in starts]
    assert ["Give `seats`" in detail for detail in details] == [True, False, False, False]


def test_the_examples_of_creating_and_starting_work_in_turn(api):
    def example(path):
        return contract()["paths"][path]["post"]["requestBody"]["content"]["application/json"][
            "example"
        ]

    match = Hosted(api, api.call("POST", "/v1/matches", api.key, example("/v1/matches")).ok)
    assert match.post("/start", example("/v1/matches/{match_id}/start")).ok
