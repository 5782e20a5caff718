"""All that a game's author uses, besides `atua_engine.model`. See docs/adding-a-game.md."""

from atua_engine.errors import Code, Refusal
from atua_engine.events import EventData, Notice, public, secret
from atua_engine.game import fields, forms
from atua_engine.game.english import counted, lines, listed, ordinal, sentences
from atua_engine.game.forms import Form
from atua_engine.game.hosting import Hosting
from atua_engine.game.moves import Closing, Move, Position, Verdict
from atua_engine.game.recording import Recorder
from atua_engine.game.repairs import Repairs
from atua_engine.game.rules import AnyGame, Game
from atua_engine.game.schedule import DailySchedule, IntervalSchedule, ManualSchedule
from atua_engine.game.shapes import (
    Action,
    Entry,
    NoSettings,
    Offer,
    Result,
    RoundAction,
    RoundOffer,
    Shapes,
)
from atua_engine.game.words import Scene, Section, Sight, Words
from atua_engine.people import PlayerRef
from atua_engine.quoting import as_name, in_quotes, quoted
from atua_engine.remembering import remember_last
from atua_engine.text import MAX_SENTENCE, Sentence, keeping_lines

__all__ = [
    "MAX_SENTENCE",
    "Action",
    "AnyGame",
    "Closing",
    "Code",
    "DailySchedule",
    "Entry",
    "EventData",
    "Form",
    "Game",
    "Hosting",
    "IntervalSchedule",
    "ManualSchedule",
    "Move",
    "NoSettings",
    "Notice",
    "Offer",
    "PlayerRef",
    "Position",
    "Recorder",
    "Refusal",
    "Repairs",
    "Result",
    "RoundAction",
    "RoundOffer",
    "Scene",
    "Section",
    "Sentence",
    "Shapes",
    "Sight",
    "Verdict",
    "Words",
    "as_name",
    "counted",
    "fields",
    "forms",
    "in_quotes",
    "keeping_lines",
    "lines",
    "listed",
    "ordinal",
    "public",
    "quoted",
    "remember_last",
    "secret",
    "sentences",
]
