"""Sealed Orders in words."""

from typing import Any

from atua_engine.game import (
    EventData,
    Form,
    Result,
    Scene,
    Section,
    Sight,
    Words,
    counted,
    forms,
    in_quotes,
    lines,
)
from atua_engine.games.sealed_orders import models
from atua_engine.games.sealed_orders.models import SealedResult, SealedSettings, SealedView
from atua_engine.model import CloseCause, Json, PlayerId

SealedScene = Scene[SealedSettings]
SealedSight = Sight[SealedSettings, SealedView]


class SealedWords(Words[SealedSettings, SealedView]):
    how_to_play = (
        "The host says what the game is. Atua collects, keeps time and delivers.",
        "Each round, hand in a text. Only you and the host see it,"
        " and you can replace it until the close.",
        "The host reads the texts, and tells everybody, or some of you, what came of them.",
        "At the end the host names the winners.",
    )
    short_match = {"wait_for_host": False}
    list_position = 3

    def notices(self, settings: SealedSettings) -> list[str]:
        return lines(
            "The host judges this game, and can open all texts after the end.",
            settings.wait_for_host and "After each round the clock stops until the host resumes.",
            settings.rules and f"The host's rules: {in_quotes(settings.rules)}",
        )

    def closed(
        self, scene: SealedScene, cause: CloseCause, summary: models.SealedSummary | None
    ) -> str:
        if summary and not summary.played:
            return f"Round {scene.round} is not played."
        return super().closed(scene, cause, summary)

    def ended(self, scene: SealedScene, result: SealedResult, *, by_host: bool) -> list[str]:
        if by_host:
            why = "The host has ended the match."
        elif scene.round < models.MAX_ROUNDS or result != SealedResult(winners=()):
            why = "The host has judged the match."
        else:
            why = f"The match has reached its limit of {models.MAX_ROUNDS} rounds."
        return lines(
            why,
            scene.who(result.winners, "wins.", "win.") or "Nobody wins.",
            scene.who(result.losers, "loses.", "lose."),
            *(f"{scene.name(p)} earns {counted(n, 'garnet')}." for p, n in result.garnets.items()),
        )

    def event(self, scene: SealedScene, data: EventData) -> str:
        match data:
            case models.TextSubmitted(entered_by=None):
                return f"{scene.name(data.player_id)} has handed in: {in_quotes(data.text)}"
            case models.TextSubmitted():
                return f"This was entered for {scene.name(data.player_id)}: {in_quotes(data.text)}"
            case models.HostTold():
                whom = f"{scene.listed(data.to)}, in private" if data.to else "everybody"
                return f"The host tells {whom}: {in_quotes(data.text)}"
        assert isinstance(data, models.TextsOpened)
        texts = _signed(scene, data.texts)
        silent = scene.who(data.silent, "was silent.", "were silent.")
        return "\n".join(lines(f"The texts of round {scene.round}:", *texts, silent))

    def headline(self, sight: SealedSight) -> str:
        if sight.me is None:
            return ""
        return "Your text is in." if sight.view.your_text else "Your text is awaited."

    def sections(self, sight: SealedSight) -> list[Section]:
        own, texts = sight.view.your_text, sight.view.texts or {}
        parts = {
            "Your text": lines(
                own and in_quotes(own.text),
                own and own.entered_by and "It was entered on your behalf.",
            ),
            "Texts so far": _signed(sight, texts),
        }
        return [Section(title=title, lines=said) for title, said in parts.items()]

    def form(self, sight: SealedSight, offer: models.SubmitOffer, action: Any) -> Form:
        own = sight.view.your_text
        standing = {"default": own.text} if own else {}
        text = forms.text("Your text", offer.max_length, ["I vote for the red door."], **standing)
        return Form("Replace my text" if own else "Hand in", {"text": text})

    def host_form(self, sight: SealedSight, type: str, action: Any) -> Form:
        def players(title: str, each: str, least: int) -> Json:
            return forms.list_of(
                title, forms.choice(each, sight.names.items()), least, len(sight.names)
            )

        if type == "tell":
            fields = {
                "text": forms.text("Message", models.MAX_TEXT, ["The red door was the right one."]),
                "to": players("To whom? If you name nobody, everybody sees it.", "Recipient", 1),
                "together": forms.tick("Let them know who else got it"),
            }
            return Form(
                "Tell",
                fields,
                optional=["to", "together"],
                confirm="Send this message? It cannot be taken back.",
            )
        prizes: dict[str, Json] = {
            p: forms.number(f"Garnets for {name}", 0, models.MAX_PRIZE)
            for p, name in sight.names.items()
        }
        fields = {
            "winners": players("Winners", "Winner", 0),
            "losers": players("Losers", "Loser", 0),
            "garnets": forms.group("Prizes", prizes, optional=prizes),
        }
        ask = "End the match with this result?"
        return Form("Judge", fields, optional=["losers", "garnets"], confirm=ask, ends_match=True)

    def not_done(self, action: Any) -> str:
        return "your text was not taken"

    def sheet(self, view: SealedView, result: Result) -> list[Json]:
        assert isinstance(result, SealedResult)
        named = dict.fromkeys([*result.winners, *result.garnets, *result.losers])
        return [
            {"player_id": p, "garnets_won": result.garnets.get(p, 0), "loser": p in result.losers}
            for p in named
        ]

    def was_played(self, record: models.SealedRound) -> bool:
        return not record.unplayed

    def round_sheet(self, record: models.SealedRound) -> list[Json]:
        return [{"player_id": player, **dict(given)} for player, given in record.texts.items()]


def _signed(scene: SealedScene, texts: dict[PlayerId, models.SealedText]) -> list[str]:
    return [f"{scene.name(player)}: {in_quotes(given.text)}" for player, given in texts.items()]
