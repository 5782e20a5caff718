import pytest

from atua_engine.match.replay import Discrepancy, Export, verify
from atua_engine.testing import Referee
from tests.support import NEVER, STONE
from tests.support.client import OWN_BAD, attack, swap


def stone_export():
    game = Referee(STONE, 3, {"seats": 3, "rounds": 3, "order": "listed"})
    while game.match.status == "active":
        for player, order in {"p1": attack("p3"), "p2": attack("p3"), "p3": OWN_BAD}.items():
            game.act(player, "submit_orders", orders=[order])
        game.close()
    return game.export()


def never_export():
    game = Referee(NEVER, 3, {"coins": 1})
    while game.match.status == "active":
        game.act(game.state.announcer, "announce", statement="flown")
        for player in game.state.unanswered:
            game.act(player, "answer", have=True)
    return game.export()


def orders(export, round):
    return export["rounds"][round - 1]["stood"]["orders"]


def first_answer(export, round):
    return next(iter(export["rounds"][round - 1]["stood"]["answers"].values()))


@pytest.mark.parametrize(
    ("make", "tamper", "place"),
    [
        (stone_export, lambda e: orders(e, 2).update(p3=[swap("p1")]), "round 2"),
        # This order was shielded, so the hands are the same either way.
        (stone_export, lambda e: orders(e, 1)["p2"][0].update(prefer="undesirable"), "round 1"),
        (stone_export, lambda e: orders(e, 3).pop("p1"), "round 3"),
        (stone_export, lambda e: orders(e, 2)["p1"].append(OWN_BAD), "round 2: These orders cost"),
        (stone_export, lambda e: orders(e, 2).update(p7=[OWN_BAD]), "round 2: p7 has no seat"),
        (stone_export, lambda e: orders(e, 2).update(p1=[{"type": "pass"}]), "round 2"),
        (stone_export, lambda e: e["rounds"].pop(1), "round 2"),
        (stone_export, lambda e: e["rounds"].pop(), "round 3: it is missing"),
        (stone_export, lambda e: e["rounds"].append(e["rounds"][-1]), "round 4"),
        (stone_export, lambda e: e["opening"]["order"].reverse(), "the opening"),
        (stone_export, lambda e: e["players"].pop(), "the opening"),
        (stone_export, lambda e: e["result"].update(winners=["p3"]), "the result: /winners/0"),
        (never_export, lambda e: first_answer(e, 3).update(have=False), "round 3"),
        (never_export, lambda e: first_answer(e, 1).update(from_tile="five"), "round 1: No coin"),
        (never_export, lambda e: e["rounds"][1]["stood"].update(left=["p8"]), "round 2"),
        (never_export, lambda e: e["rounds"][0]["stood"].update(vetoed=True), "round 1: A vetoed"),
        (never_export, lambda e: e["opening"].update(starting_draw=[]), "the opening"),
    ],
)
def test_verify_names_the_first_difference(make, tamper, place):
    export = make()
    verify(Export.model_validate(export))
    tamper(export)
    with pytest.raises(Discrepancy, match=f"^{place}"):
        verify(Export.model_validate(export))
