"""I Never in words."""

from atua_engine.game import Action, Form, Offer, Scene, Words, forms
from atua_engine.games.i_never import actions
from atua_engine.games.i_never.settings import NeverSettings
from atua_engine.games.i_never.views import NeverView
from atua_engine.model import Json

STATEMENTS = (
    "I never flew a kite",
    "I never slept in a tent",
    "I never baked bread",
    "I never missed a train",
    "I never swam in a lake",
    "I never sang on a stage",
    "I never rode a horse",
    "I never built a snowman",
)


class NeverWords(Words[NeverSettings, NeverView]):
    short_match = {"coins": 1}
    list_position = 2

    def form(self, scene: Scene[NeverSettings], offer: Offer, action: type[Action]) -> Form:
        match offer:
            case actions.AnnounceOffer():
                title = "Something that you have never done"
                return Form(
                    "Announce", {"statement": forms.text(title, offer.max_length, STATEMENTS)}
                )
            case actions.AnswerOffer():
                fields = {
                    "statement": forms.fixed(offer.statement),
                    "have": forms.choice("Have you done it?", [(True, "I have"), (False, "Never")]),
                }
                return Form("Answer", fields)
            case actions.VetoOffer():
                return Form("Veto", {"statement": forms.fixed(offer.statement)})
        return super().form(scene, offer, action)

    def narrate(self, event: Json) -> list[str]:
        return narrate(event)


def narrate(event: Json) -> list[str]:
    if event["type"] != "round_closed":
        return []
    summary = event["data"]["summary"]
    return [
        f"{summary['announcer']}: {summary['statement'] or summary['outcome']}",
        *(
            f"{move['player_id']} has, and moves from {move['from_tile']} to {move['to_tile']}."
            for move in summary["moves"]
        ),
        *(f"{player} is out." for player in summary["went_out"]),
    ]
