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
    in_quotes,
    lines,
)
from atua_engine.game.fields import Choice, Group, ListOf, Number, Text, Tick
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
        examples = ["I vote for the red door."]
        text = Text("Your text", offer.max_length, examples, default=own and own.text)
        return Form("Replace my text" if own else "Hand in", {"text": text})

    def host_form(self, sight: SealedSight, type: str, action: Any) -> Form:
        def players(title: str, each: str, least: int) -> ListOf:
            return ListOf(title, Choice(each, sight.names.items()), least, len(sight.names))

        if type == "tell":
            message = {
                "text": Text("Message", models.MAX_TEXT, ["The red door was the right one."]),
                "to": players("To whom? If you name nobody, everybody sees it.", "Recipient", 1),
                "together": Tick("Let them know who else got it"),
            }
            ask = (
                "Send this message? If it names nobody, it goes to everybody. It cannot be unsent."
            )
            return Form("Tell", message, optional=["to", "together"], confirm=ask)
        prizes: dict[str, Number] = {
            player: Number(f"Garnets for {name}", 0, models.MAX_PRIZE)
            for player, name in sight.names.items()
        }
        fields = {
            "winners": players("Winners", "Winner", 0),
            "losers": players("Losers", "Loser", 0),
            "garnets": Group("Prizes", prizes, optional=prizes),
        }
        ask = "End the match with this result?"
        return Form("Judge", fields, optional=["losers", "garnets"], confirm=ask, ends_match=True)

    def what_closing_does(self, scene: SealedScene) -> str:
        if scene.round >= models.MAX_ROUNDS:
            return "It is the last round, so that ends the match with no winner."
        silent = "Whoever has handed in nothing is silent"
        return f"{silent}, and the match pauses." if scene.settings.wait_for_host else f"{silent}."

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
