"""The host's forms. With these, any front end can build a question without JSON."""

from dataclasses import replace

from atua_engine import tables
from atua_engine.game import (
    MAX_MESSAGE,
    MAX_NAME,
    MAX_SENTENCE,
    Board,
    Form,
    Scene,
    Sight,
    folded,
    forms,
    message_form,
)
from atua_engine.game.fields import Choice, Field, Fixed, Group, ListOf, Number, OneOf, Text, Tick
from atua_engine.game.file_judging import file_field
from atua_engine.games.sealed_orders import answers, host_inputs, limits
from atua_engine.games.sealed_orders.field_kinds import Seat
from atua_engine.games.sealed_orders.host_inputs import Nameable, as_filled, form_of
from atua_engine.games.sealed_orders.questions import Question
from atua_engine.games.sealed_orders.settings import NO_RULES, SealedSettings
from atua_engine.games.sealed_orders.values import Deal, Value
from atua_engine.games.sealed_orders.views import SealedView
from atua_engine.model import Json

SealedScene = Scene[SealedSettings]
SealedSight = Sight[SealedSettings, SealedView]


def for_action(scene: SealedSight, type: str) -> Form:
    match type:
        case "tell":
            return _tell(scene)
        case "answer":
            return _answer(scene)
        case "mend":
            how = "Bots try it first. Leave it empty to go on by hand, without a file."
            ask = "Change the game file? Everybody is told. Any draws in a preview are an example."
            return Form("Mend the game file", {"file": file_field()}, ["file"], how, confirm=ask)
        case "show":
            return _show(scene)
        case "ask":
            rules = Text(
                "Rules",
                limits.MAX_RULES,
                ["The most votes win."],
                default=scene.settings.rules,
                description=f"Write {NO_RULES} to have none.",
            )
            ask = "Ask this from now on? Any answer to a question that has changed is void."
            title = Text("Title of this round", MAX_SENTENCE, ["Night 2"])
            asked = {"questions": _questions(scene), "rules": rules, "title": title}
            return Form("Change the questions or rules", asked, ["rules", "title"], confirm=ask)
        case "deal":
            deal = form_of(Deal, "Deal", _nameable(scene))
            ask = "Deal these cards? Everybody learns that a deal was made."
            ask += " The cards in a preview are only an example, and the real deal will differ."
            return Form("Deal cards", deal.fields, deal.optional, confirm=ask)
        case "update":
            return _update(scene)
    return _judge(scene)


def for_settings(scene: SealedScene) -> dict[str, Field]:
    deal, deals = form_of(Deal, "Deal", _nameable(scene)), scene.settings.deals
    dealt = ListOf("Deals", deal, 0, limits.MAX_OPENING_DEALS, default=[*map(as_filled, deals)])
    return {"values": _values(scene), "deals": dealt, "questions": _questions(scene)}


def _nameable(scene: SealedScene) -> Nameable:
    values = scene.settings.all_values
    cards = [name for name, value in values.items() if value.has_cards]
    return Nameable(scene.names, cards, [name for name in values if name not in cards])


def _questions(scene: SealedScene) -> ListOf:
    return ListOf(
        "Questions",
        form_of(Question, "Question", _nameable(scene)),
        0,
        limits.MAX_QUESTIONS,
        default=list(map(as_filled, scene.settings.questions)),
        description="With no question, a round takes a free text.",
    )


def _answer(sight: SealedSight) -> Form:
    question = sight.view.host_question
    public = [each for each in sight.view.shown if not each.to]
    assert question
    seat = Seat(
        me=None,
        names=sight.names,
        values={},
        declared={},
        players_in=lambda group: [player for player in sight.names if player in group],
        longest_text=limits.MAX_TEXT,
        boards={folded(s.name): s.figure for s in public if isinstance(s.figure, Board)},
    )
    return Form("Answer", {"answers": answers.form(question, seat)}, description=question.text)


def _figures() -> dict[str, Field]:
    table = "Paste a range from your spreadsheet. Its first row is the header."
    board = "Paste a range with a cell for each square. If you type it, a dot is an empty square."
    most = tables.MAX_TABLE
    return {
        "table": Text("A table", most, ["Lot, Price\nLamp, 3"], "table", description=table),
        "board": Text("A board", most, ["X . O\n. X ."], "table", description=board),
        "hex": Tick("The board is made of hexagons"),
    }


def _tell(scene: SealedScene) -> Form:
    form = message_form("Tell", scene.names)
    fields = {**form.fields, **_figures()}
    return replace(form, fields=fields, optional=fields)


def _show(scene: SealedScene) -> Form:
    fields = {
        "name": Text("Its name", MAX_NAME, ["Board"]),
        **_figures(),
        "text": Text("Or a text", MAX_MESSAGE, ["The pot holds 12."]),
        "to": message_form("", scene.names).fields["to"],
    }
    how = "It stays until you show something else by that name. Leave it empty to take it away."
    ask = "Show this? If it names nobody, everybody sees it."
    return Form("Show a board or table", fields, fields.keys() - {"name"}, how, confirm=ask)


def _update(scene: SealedScene) -> Form:
    example = f"Name, Message\n{next(iter(scene.names.values()))}, Well played."
    fields = {"table": Text("Table", tables.MAX_TABLE, [example], "table"), **forms.TABLE_TICKS}
    how = "Paste it from your spreadsheet. An empty cell changes nothing."
    ask = "Apply this table? Each player is told what changes for them."
    return Form("Paste a table", fields, forms.TABLE_TICKS, description=how, confirm=ask)


def _judge(scene: SealedScene) -> Form:
    player = Choice("Player", scene.names.items())
    garnets = {
        str(id): Number(f"Garnets for {name}", 0, limits.MAX_PRIZE)
        for id, name in scene.names.items()
    }
    prize = {
        "player_id": player,
        "asset": Text("What", MAX_NAME, ["token of life"]),
        "amount": Number("How many", 1, limits.MAX_PRIZE // limits.MAX_PLAYERS, default=1),
    }
    fields = {
        "winners": ListOf("Winners", player, 0, len(scene.names), distinct=True),
        "losers": ListOf("Losers", player, 0, len(scene.names), distinct=True),
        "garnets": Group("Prizes", garnets, optional=garnets),
        "prizes": ListOf("Other prizes", Group("Prize", prize), 0, limits.MAX_PLAYERS),
    }
    ask = "End the match with this result?"
    return Form("Judge", fields, ["losers", "garnets", "prizes"], confirm=ask, ends_match=True)


def _values(scene: SealedScene) -> ListOf:
    def kind(name: str, title: str, example: str, start: Field, **more: Field) -> Group:
        fields = {
            "kind": Fixed(name),
            "name": Text("Name", MAX_NAME, [example]),
            "start": start,
            "public": Tick("Everybody sees it"),
            **more,
        }
        return Group(title, fields, ["start", "public", *more])

    number = Number("To start with", -limits.MAX_AMOUNT, limits.MAX_AMOUNT)
    orders = [("most", "The most"), ("fewest", "The fewest"), ("none", "It does not rank")]
    order = Choice("Who leads, if it is public", orders)
    kinds = [
        kind("number", "A number", "points", number, order=order),
        kind("cards", "Cards", "hand", host_inputs.cards("To start with", _nameable(scene))),
    ]
    now = [_value_as_filled(name, value) for name, value in scene.settings.values.items()]
    return ListOf("Values", OneOf("Value", kinds), 0, limits.MAX_VALUES, default=now)


def _value_as_filled(name: str, value: Value) -> Json:
    filled = {"name": name, **value.model_dump()}
    if isinstance(value.start, tuple):
        return filled | {"kind": "cards", "start": host_inputs.cards_as_filled(value.start)}
    return filled | {"kind": "number"}
