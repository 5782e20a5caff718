"""Romancing the Stone in words."""

from collections.abc import Callable

from atua_engine.game import Action, Form, Offer, Scene, Words, forms
from atua_engine.games.romancing_the_stone import actions, events
from atua_engine.games.romancing_the_stone.judgement import StoneResult
from atua_engine.games.romancing_the_stone.settings import StoneSettings
from atua_engine.games.romancing_the_stone.views import StoneView
from atua_engine.model import Json, PlayerId

StoneScene = Scene[StoneSettings]


class StoneWords(Words[StoneSettings, StoneView]):
    short_match = {"seats": 3, "rounds": 2}
    list_position = 1

    def form(self, scene: StoneScene, offer: Offer, action: type[Action]) -> Form:
        assert isinstance(offer, actions.SubmitOrdersOffer | actions.TransferGarnetsOffer)
        rivals = [(rival, scene.names[rival]) for rival in offer.targets]
        if isinstance(offer, actions.TransferGarnetsOffer):
            amount = forms.number("How many", 1, offer.max_amount)
            return Form("Give garnets", {"to": forms.choice("To", rivals), "amount": amount})
        target = forms.choice("Rival", rivals)
        prefer = forms.choice("Preferably", ((kind, kind) for kind in offer.prefer))
        kinds = {
            "destroy_own": ("Destroy one of my charms", {"prefer": prefer}),
            "destroy_rival": ("Destroy a rival's charm", {"target": target, "prefer": prefer}),
            "swap": ("Swap hands", {"target": target}),
        }
        order = forms.one_of(
            "Order",
            (
                forms.group(kinds[type][0], {"type": forms.fixed(type), **kinds[type][1]})
                for type in offer.order_types
            ),
        )
        return Form("Hand in", {"orders": forms.list_of("Orders", order, 1, offer.max_orders)})

    def sheet(self, view: StoneView, result: StoneResult) -> list[Json]:
        assert view.secrets is not None
        return [
            row.model_dump()
            | {
                "closing_garnets": view.secrets.players[row.player_id].garnets,
                "loser": row.player_id in result.losers,
            }
            for row in result.standings
        ]

    def narrate(self, event: Json) -> list[str]:
        if event["type"] != "round_explained":
            return []
        return [step["why"] for step in event["data"]["steps"]]


def step(step: events.DayStep, name: Callable[[PlayerId], str]) -> str:
    player, order = name(step.player_id), step.order
    if order is None:
        penalty = f"{player} handed in no orders, takes a penalty and"
        if step.effect == "nothing":
            return f"{penalty} has no desirable charm to discard."
        return f"{penalty} discards a desirable charm."
    if isinstance(order, actions.Swap):
        return f"{player} swaps hands with {name(order.target)}."
    owner = player if isinstance(order, actions.DestroyOwn) else name(order.target)
    if step.shielded_by:
        return (
            f"{player} cannot hit {owner}, who has lost a charm to {name(step.shielded_by)} today."
        )
    if step.effect == "nothing":
        return f"{player} finds no charm in {owner}'s hand."
    whose = "their own" if isinstance(order, actions.DestroyOwn) else f"{owner}'s"
    instead = "" if step.charm == order.prefer else f", as no {order.prefer} one is left"
    return f"{player} destroys one of {whose} {step.charm} charms{instead}."
