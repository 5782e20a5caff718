"""Sealed Orders in words."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from atua_engine import tables
from atua_engine.game import (
    EventData,
    Form,
    Part,
    Section,
    Words,
    amount_of,
    as_block,
    as_section,
    as_value,
    counted,
    in_quotes,
    lines,
    listed,
    quoted,
    sentences,
)
from atua_engine.game.fields import Field, Text
from atua_engine.games.sealed_orders import (
    events,
    host_forms,
    limits,
    recipes,
    sheets,
    standings,
    story,
)
from atua_engine.games.sealed_orders.actions import SubmitOffer
from atua_engine.games.sealed_orders.answer_tables import answer
from atua_engine.games.sealed_orders.field_kinds.text import EXAMPLE
from atua_engine.games.sealed_orders.host_forms import SealedSight
from atua_engine.games.sealed_orders.settings import SealedSettings
from atua_engine.games.sealed_orders.state import SealedResult, SealedRound, SealedSummary, Shown
from atua_engine.games.sealed_orders.story import SealedScene
from atua_engine.games.sealed_orders.views import SealedView
from atua_engine.model import CloseCause, Json, Model

_NEVER_NOTABLE = (tables.TableRead, events.RoundTitled, events.TurnChanged, events.FilePrinted)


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
        options = [f"{as_value(n)} is {_option(value)}" for n, value in settings.options.items()]
        judge = f"The game file {in_quotes(settings.title)}" if settings.title else "The host"
        opens = "the host can open all answers" if settings.title else "can open all texts"
        waits = settings.wait_for_host and not settings.title
        return lines(
            f"{judge} judges this game, and {opens} after the end.",
            waits and "After each round the clock stops until the host resumes.",
            settings.takes_garnets and "You bring your garnets in, and can lose them.",
            settings.garnet_transfers and "Players can give each other garnets.",
            shown and f"Everybody sees each player's {listed(shown)}.",
            settings.rules and f"The host's rules: {in_quotes(settings.rules)}",
            options and f"In its settings, {listed(options)}.",
        )

    def hosts_texts(self, written: Model) -> Iterable[str]:
        match written:
            case SealedSettings() | events.RulesChanged():
                return lines(written.rules)
            case events.HostTold(by_file=False) | events.HostShowed(by_file=False):
                return lines(written.text)
            case SealedView():
                return lines(*(each.text for each in written.shown if not each.by_file))
        return ()

    def closed(self, scene: SealedScene, cause: CloseCause, summary: SealedSummary | None) -> str:
        if summary and not summary.played:
            return f"Round {scene.round} is not played."
        if summary and summary.turn and cause != "host":
            name = scene.name(summary.turn)
            return f"{name} has moved." if cause == "players" else f"Time is up for {name}'s turn."
        return super().closed(scene, cause, summary)

    def ended(self, scene: SealedScene, result: SealedResult, *, by_host: bool) -> list[str]:
        if by_host:
            why = "The host has ended the match."
        elif result.out_of_room:
            why = "The match has reached the limit of what its record can hold."
        elif not _is_last_round(scene) or result != SealedResult(winners=()):
            why = "The match is over." if scene.settings.title else "The host has judged the match."
        else:
            why = f"The match has reached its limit of {scene.round:,} rounds."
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

    def event(self, scene: SealedScene, data: EventData) -> str | Sequence[Part]:
        return story.of(scene, data)

    def is_notable(self, data: EventData) -> bool:
        match data:
            case events.TextSubmitted() | events.AnswerSubmitted():
                return data.entered_by == "host"
            case events.AnswersOpened() | events.ValuesChanged():
                return not data.is_routine
            case events.HostShowed():
                return data.private
        return not isinstance(data, _NEVER_NOTABLE)

    def headline(self, sight: SealedSight) -> str:
        view = sight.view
        if view.is_hosts_turn:
            return "Your answer is awaited." if sight.awaited else "It is the host's turn."
        if sight.me is None or (sight.awaits_host and view.takes_answers):
            return ""
        if not view.takes_answers:
            return "Your text is in." if view.your_text else "Your text is awaited."
        if view.your_answer and view.your_answer.to_earlier_question:
            return "You have a new question. Your earlier answer counts until you answer it."
        if view.your_answer:
            return "Your answer is in."
        if view.turn:
            return ""
        return "Your answer is awaited." if view.your_question else "Nothing is asked of you."

    def sections(self, sight: SealedSight) -> list[Section]:
        view, asked = sight.view, sight.view.your_question
        text, standing = view.your_text, view.your_answer
        own_values = view.values.get(sight.me) if sight.me else None
        your_question = "Your next question" if sight.awaits_host else "Your question"
        others = [question for question in view.questions if question.but(of=None) != asked]
        parts = {
            your_question: lines(asked and quoted(asked.text)),
            "This round": lines(view.talk and as_block(view.talk)),
            "Your text": lines(text and in_quotes(text.text)),
            "Your answer": lines(standing and answer(sight, standing.fields, standing.answers)),
            "Questions": [story.asking(sight, question) for question in others],
            "What you have": lines(own_values and f"You have {standings.holdings(own_values)}."),
            "Your latest answers": [
                f"Round {each.round}{', by default' if each.was_silent else ''}:"
                f" {answer(sight, each.fields, each.answers)}"
                for each in view.your_earlier_answers
            ],
            "Texts so far": story.signed(sight, view.texts or {}),
            "Answers so far": [
                f"{sight.name(player)}: {answer(sight, given.fields, given.answers)}"
                for player, given in view.answers.items()
            ],
        }
        if (own := text or standing) and own.entered_by == "host":
            parts["Your text" if text else "Your answer"].append("It was entered on your behalf.")
        return [
            *standings.of_public_values(sight),
            *(_section_of(sight, each) for each in view.shown),
            *(Section(title=title, lines=said) for title, said in parts.items()),
            *standings.of_all_values(sight),
        ]

    def unavailable(self, sight: SealedSight) -> list[str]:
        view = sight.view
        waits = view.takes_answers or sight.settings.garnet_transfers
        stands = view.your_answer and not view.your_answer.to_earlier_question
        return lines(
            sight.awaits_host and waits and "Answers and gifts wait until the host resumes.",
            stands and view.your_question and view.your_question.final and "Your answer is final.",
        )

    def form(self, sight: SealedSight, offer: SubmitOffer, action: Any) -> Form:
        view = sight.view
        own, question, standing = view.your_text, view.your_question, view.your_answer
        if offer.answers is None or question is None:
            text = Text("Your text", offer.max_length, [EXAMPLE], default=own and own.text)
            return Form("Replace my text" if own else "Hand in", {"text": text})
        return Form(
            "Replace my answer" if standing else "Hand in",
            {"answers": offer.answers},
            description=question.text,
            confirm="Hand this in? You cannot change it afterwards." if question.final else None,
        )

    def host_form(self, sight: SealedSight, type: str, action: Any) -> Form:
        return host_forms.for_action(sight, type)

    def settings_fields(self, scene: SealedScene) -> Mapping[str, Field]:
        return host_forms.for_settings(scene)

    def what_closing_does(self, scene: SealedScene) -> str:
        if _is_last_round(scene):
            return "It is the last round, so that ends the match with no winner."
        waits = scene.settings.wait_for_host and not scene.settings.title
        pauses = waits and "Unless it is a turn, the match then pauses."
        return sentences("Whoever has handed in nothing is silent.", pauses)

    def what_resuming_does(self, scene: SealedScene, view: SealedView) -> str:
        return "The game file then tries again to close the round."

    def not_done(self, action: Any) -> str:
        return "your text was not taken" if action.answers is None else "your answer was not taken"

    def sheet(self, view: SealedView, result: Any) -> list[Json]:
        return sheets.standings(view, result)

    def was_played(self, record: SealedRound) -> bool:
        return not record.unplayed

    def round_sheet(self, sheet: sheets.Sheet) -> list[Json]:
        return list(sheets.of_round(sheet))


def _option(value: bool | int | str) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else as_value(str(value))


def _is_last_round(scene: SealedScene) -> bool:
    return scene.round >= limits.most_rounds(scene.rules_version or 0)


def _section_of(sight: SealedSight, shown: Shown) -> Section:
    is_for_others = shown.to is not None and sight.me is None
    title = f"{shown.name} (for {sight.listed(shown.to or ())})" if is_for_others else shown.name
    part = shown.figure or (as_block if shown.by_file else in_quotes)(shown.text or "")
    return as_section(part, title, prominent=not is_for_others)
