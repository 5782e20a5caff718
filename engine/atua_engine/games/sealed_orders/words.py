"""Sealed Orders in words."""

from collections.abc import Mapping
from typing import Any

from atua_engine import tables
from atua_engine.game import (
    EventData,
    Form,
    Section,
    Sight,
    Words,
    amount_of,
    as_value,
    counted,
    in_quotes,
    lines,
    listed,
    quoted,
)
from atua_engine.game.fields import Field, Text
from atua_engine.games.sealed_orders import events, host_forms, limits, recipes, sheets, story
from atua_engine.games.sealed_orders.actions import SubmitOffer
from atua_engine.games.sealed_orders.field_kinds.text import EXAMPLE
from atua_engine.games.sealed_orders.settings import SealedSettings
from atua_engine.games.sealed_orders.state import SealedResult, SealedRound, SealedSummary
from atua_engine.games.sealed_orders.story import SealedScene
from atua_engine.games.sealed_orders.views import SealedView
from atua_engine.model import CloseCause, Json, PlayerId

SealedSight = Sight[SealedSettings, SealedView]


class SealedWords(Words[SealedSettings, SealedView]):
    how_to_play = (
        "The host says what the game is. Atua collects, keeps time and delivers.",
        "Each round, answer the host's question, or hand in a text if there is none. Only you and"
        " the host see it before the close.",
        "You may have cards or numbers of your own. Others see only those that the host"
        " made public.",
        "The host works out what came of the round, and tells everybody, or some of you.",
        "At the end the host names the winners.",
    )
    short_match = recipes.MINORITY.settings | {"wait_for_host": False}
    list_position = 3
    sheet_columns = sheets.OF_THE_STANDINGS

    def notices(self, settings: SealedSettings) -> list[str]:
        shown = [as_value(name) for name, value in settings.values.items() if value.public]
        return lines(
            "The host judges this game, and can open all texts after the end.",
            settings.wait_for_host and "After each round the clock stops until the host resumes.",
            settings.takes_garnets and "You bring your garnets in, and can lose them.",
            settings.garnet_transfers and "Players can give each other garnets.",
            shown and f"Everybody sees each player's {listed(shown)}.",
            settings.rules and f"The host's rules: {in_quotes(settings.rules)}",
        )

    def closed(self, scene: SealedScene, cause: CloseCause, summary: SealedSummary | None) -> str:
        if summary and not summary.played:
            return f"Round {scene.round} is not played."
        return super().closed(scene, cause, summary)

    def ended(self, scene: SealedScene, result: SealedResult, *, by_host: bool) -> list[str]:
        if by_host:
            why = "The host has ended the match."
        elif result.out_of_room:
            why = "The match has reached the limit of what its record can hold."
        elif scene.round < limits.MAX_ROUNDS or result != SealedResult(winners=()):
            why = "The host has judged the match."
        else:
            why = f"The match has reached its limit of {limits.MAX_ROUNDS} rounds."
        return lines(
            why,
            scene.who(result.winners, "wins.", "win.") or "Nobody wins.",
            scene.who(result.losers, "loses.", "lose."),
            *(f"{scene.name(p)} earns {counted(n, 'garnet')}." for p, n in result.garnets.items()),
            *(
                f"{scene.name(player)} earns {listed(amount_of(*each) for each in won.items())}."
                for player, won in result.prizes.items()
            ),
        )

    def event(self, scene: SealedScene, data: EventData) -> str:
        return story.of(scene, data)

    def is_notable(self, data: EventData) -> bool:
        if isinstance(data, events.TextSubmitted | events.AnswerSubmitted):
            return data.entered_by == "host"
        return not isinstance(data, tables.TableRead)

    def headline(self, sight: SealedSight) -> str:
        view = sight.view
        if sight.me is None or (sight.awaits_host and view.takes_answers):
            return ""
        if not view.takes_answers:
            return "Your text is in." if view.your_text else "Your text is awaited."
        if view.your_answer and view.your_answer.to_earlier_question:
            return "You have a new question. Your earlier answer counts until you answer it."
        if view.your_answer:
            return "Your answer is in."
        return "Your answer is awaited." if view.your_question else "Nothing is asked of you."

    def sections(self, sight: SealedSight) -> list[Section]:
        view, asked = sight.view, sight.view.your_question
        text, answer = view.your_text, view.your_answer
        others = [question for question in view.questions if question.but(of=None) != asked]
        parts = {
            "Your next question" if sight.awaits_host else "Your question": lines(
                asked and quoted(asked.text)
            ),
            "Your text": lines(text and in_quotes(text.text)),
            "Your answer": lines(answer and story.answer(sight, answer.fields, answer.answers)),
            "Questions": [story.asking(sight, question) for question in others],
            "What you have": _holdings(view, {sight.me: "You have"} if sight.me else {}),
            "What the others have" if sight.me else "What everybody has": _holdings(
                view, {p: f"{name} has" for p, name in sight.names.items() if p != sight.me}
            ),
            "Texts so far": story.signed(sight, view.texts or {}),
            "Answers so far": [
                f"{sight.name(player)}: {story.answer(sight, given.fields, given.answers)}"
                for player, given in view.answers.items()
            ],
        }
        if (own := text or answer) and own.entered_by == "host":
            parts["Your text" if text else "Your answer"].append("It was entered on your behalf.")
        return [Section(title=title, lines=said) for title, said in parts.items()]

    def unavailable(self, sight: SealedSight) -> list[str]:
        view = sight.view
        waits = view.takes_answers or sight.settings.garnet_transfers
        return lines(
            sight.awaits_host and waits and "Answers and gifts wait until the host resumes.",
            view.your_answer
            and not view.your_answer.to_earlier_question
            and view.your_question
            and view.your_question.final
            and "Your answer is final.",
        )

    def form(self, sight: SealedSight, offer: SubmitOffer, action: Any) -> Form:
        view = sight.view
        own, question, standing = view.your_text, view.your_question, view.your_answer
        if offer.answers is None or question is None:
            text = Text("Your text", offer.max_length, [EXAMPLE], default=own and own.text)
            return Form("Replace my text" if own else "Hand in", {"text": text})
        kept = (
            {k: v for k, v in standing.answers.items() if k in offer.answers["properties"]}
            if standing and not standing.to_earlier_question
            else {}
        )
        return Form(
            "Replace my answer" if standing else "Hand in",
            {"answers": offer.answers | ({"default": kept} if kept else {})},
            description=question.text,
            confirm="Hand this in? You cannot change it afterwards." if question.final else None,
        )

    def host_form(self, sight: SealedSight, type: str, action: Any) -> Form:
        return host_forms.for_action(sight, type)

    def settings_fields(self, scene: SealedScene) -> Mapping[str, Field]:
        return host_forms.for_settings(scene)

    def what_closing_does(self, scene: SealedScene) -> str:
        if scene.round >= limits.MAX_ROUNDS:
            return "It is the last round, so that ends the match with no winner."
        silent = "Whoever has handed in nothing is silent"
        return f"{silent}, and the match pauses." if scene.settings.wait_for_host else f"{silent}."

    def not_done(self, action: Any) -> str:
        return "your text was not taken" if action.answers is None else "your answer was not taken"

    def sheet(self, view: SealedView, result: Any) -> list[Json]:
        return sheets.standings(view, result)

    def was_played(self, record: SealedRound) -> bool:
        return not record.unplayed

    def round_sheet(self, sheet: sheets.Sheet) -> list[Json]:
        return list(sheets.of_round(sheet))


def _holdings(view: SealedView, who_has: Mapping[PlayerId, str]) -> list[str]:
    return [
        f"{has} {'; '.join(story.holding(*each) for each in view.values[player].items())}."
        for player, has in who_has.items()
        if view.values.get(player)
    ]
