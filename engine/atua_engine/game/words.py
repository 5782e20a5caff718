"""How a game is told to people: plain English, with no ids, markup or clock times.

Words are made only from what the viewer may have, since no method here is handed the state.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic

from typing_extensions import TypeVar

from atua_engine.events import EventData
from atua_engine.game.english import listed
from atua_engine.game.fields import Field
from atua_engine.game.forms import Form, fields_of
from atua_engine.game.moves import SettingsT
from atua_engine.game.shapes import Action, HasStandings, Result
from atua_engine.game.wording import Part, Section
from atua_engine.model import CloseCause, Json, Model, PlayerId
from atua_engine.quoting import as_value

ViewT = TypeVar("ViewT", bound=Model, default=Any)


@dataclass(frozen=True)
class Scene(Generic[SettingsT]):
    """What everybody in a match knew at one moment."""

    settings: SettingsT
    round: int
    names: Mapping[PlayerId, str]
    """The players' names, passed through `as_name` for use in a sentence."""
    plain_names: Mapping[PlayerId, str] = field(default_factory=dict, kw_only=True)
    """The names as they were typed."""
    rules_version: int | None = field(default=None, kw_only=True)
    """The `Game.version` that the match started under, or None in the lobby."""

    def name(self, player: PlayerId) -> str:
        return self.names[player]

    def cell(self, player: PlayerId) -> str:
        """Returns a player's name for a table, where it needs no quotation marks."""
        return self.plain_names.get(player) or self.name(player)

    def listed(self, players: Iterable[PlayerId]) -> str:
        return listed(map(self.name, players))

    def who(self, players: Collection[PlayerId], one: str, several: str) -> str:
        """Returns the players and a verb that agrees with them, or nothing if there are none."""
        return f"{self.listed(players)} {one if len(players) == 1 else several}" if players else ""


@dataclass(frozen=True)
class Sight(Scene[SettingsT], Generic[SettingsT, ViewT]):
    """What one viewer knows now."""

    view: ViewT
    me: PlayerId | None
    awaited: bool
    result: Any
    """The game's result, or None until the match is over."""
    last_close: Scene[SettingsT]
    """The scene of the last close, with the names as they were then."""
    seed: str
    """A text that differs between matches, for words that should vary."""
    awaits_host: bool = False
    """Whether the match is paused for the host to judge the last round."""


@dataclass(frozen=True)
class RoundSheet(Generic[SettingsT, ViewT]):
    """Everything that one round's spreadsheet is made from. Only hosts get that spreadsheet."""

    match_id: str
    settings: SettingsT
    """The settings that the match started with."""
    names: Mapping[PlayerId, str]
    """The players' names as they were typed."""
    record: Any
    outcome: Any
    """The round's outcome, or None while the round is open."""
    round: int
    record_of: Callable[[int], Any]
    """Reads the record of an earlier round from the store."""
    view: ViewT
    """The host's view of the match as it is now."""


class Words(Generic[SettingsT, ViewT]):
    round_name: str = "round"
    how_to_play: Sequence[str] = ()
    """A few lines that explain the game. They default to its summary."""
    short_match: Mapping[str, Any] = {}
    """Settings to suggest for a match that is over in a few rounds."""
    list_position: int = 100
    """Games are listed by this, and then by id."""

    sheet_columns: Sequence[str] = ()
    """The columns of `sheet` to ignore when a host pastes the standings into a season."""

    def settings_fields(self, scene: Scene[SettingsT]) -> Mapping[str, Field]:
        """Returns form fields for the settings that are too complex to derive from their model."""
        return {}

    def notices(self, settings: SettingsT) -> Sequence[str]:
        """Returns what a guest should know of the settings before joining."""
        return ()

    def hosts_texts(self, written: Model) -> Iterable[str]:
        """Returns the texts that the host wrote in some settings, a view or an event.

        Front ends make links of the web addresses in those, and of no others.
        """
        return ()

    # Events, in the third person

    def round_title(self, scene: Scene[SettingsT]) -> str:
        return f"{self.round_name.capitalize()} {scene.round}"

    def started(self, scene: Scene[SettingsT], opening: Any) -> str:
        """Returns text that describes the opening, for those who may know it."""
        return ""

    def opened(self, scene: Scene[SettingsT], introduction: Any) -> str:
        return ""

    def closed(self, scene: Scene[SettingsT], cause: CloseCause, summary: Any) -> str:
        round = f"{self.round_name} {scene.round}"
        return {
            "deadline": f"Time is up, and {round} has closed.",
            "host": f"The host has closed {round}.",
            "players": f"Everybody has acted, and {round} has closed.",
        }[cause]

    def ended(self, scene: Scene[SettingsT], result: Any, *, by_host: bool) -> Sequence[Part]:
        """Returns the result's lines. The first says why the match ended, the second who won.

        Figures can follow those two.
        """
        why = "The host has ended the match." if by_host else "The match is over."
        return [why, scene.who(result.winners, "wins.", "win.") or "Nobody wins."]

    def annotated(self, data: EventData) -> EventData:
        """Returns the event with any text fields filled in for display. They are not stored."""
        return data

    def is_notable(self, data: EventData) -> bool:
        """Returns whether one of the game's events deserves a notification."""
        return True

    def event(self, scene: Scene[SettingsT], data: EventData) -> str | Sequence[Part]:
        """Returns the text of one of the game's own events, or its lines and figures."""
        return " ".join([f"{_plain(data.type)}.", *facts(scene, data)])

    # The briefing, in the second person

    def headline(self, sight: Sight[SettingsT, ViewT]) -> str:
        """Returns what follows the round's title, during play."""
        return "You are awaited." if sight.awaited else ""

    def sections(self, sight: Sight[SettingsT, ViewT]) -> Sequence[Section]:
        return [Section(title="How it stands", lines=facts(sight, sight.view))]

    def unavailable(self, sight: Sight[SettingsT, ViewT]) -> Sequence[str]:
        """Returns the reasons why actions that the player might expect are not on offer."""
        return ()

    def form(self, sight: Sight[SettingsT, ViewT], offer: Any, action: type[Action]) -> Form:
        """Returns an offered action's form. The rules must accept all that the form allows."""
        return _form_for(offer.type, action)

    def host_form(self, sight: Sight[SettingsT, ViewT], type: str, action: Any) -> Form:
        """Returns the form of a host action. `action` is the model for this `type`."""
        return _form_for(type, action)

    def what_closing_does(self, scene: Scene[SettingsT]) -> str:
        """Returns a warning of a close's consequences, for the host. Use only public facts."""
        return "It may end the match."

    def what_resuming_does(self, scene: Scene[SettingsT], view: ViewT) -> str:
        """Returns a warning that resuming will end the match. `view` is a spectator's."""
        return "That ends the match."

    def not_done(self, action: Action) -> str:
        """Returns what did not happen, to follow the word "so" in the action's refusal."""
        return f"this was not taken as your {_plain(action.type).lower()}"

    def sheet(self, view: ViewT, result: Result) -> Sequence[Json]:
        """Returns the standings' rows, each with a `player_id`. Missing players get empty rows."""
        standings = result.standings if isinstance(result, HasStandings) else ()
        return [row.model_dump() for row in standings]

    @property
    def has_round_sheet(self) -> bool:
        return type(self).round_sheet is not Words.round_sheet

    def was_played(self, record: Any) -> bool:
        """Returns False for a round that only ended the match, and so has no spreadsheet."""
        return True

    def round_sheet(self, sheet: RoundSheet[SettingsT, ViewT]) -> Sequence[Json]:
        """Returns the rows of one round's spreadsheet. Each has a `player_id`."""
        return ()


def action_in_words(scene: Scene[Any], player: PlayerId, action: Json) -> str:
    """Returns generic text for an action: the player, its type and its fields."""
    details = {k: v for k, v in action.items() if k not in ("type", "round") and v is not None}
    return " ".join([f"{scene.name(player)}: {_plain(action['type'])}.", *facts(scene, details)])


def _form_for(type: str, action: type[Action]) -> Form:
    optional = [name for name, info in action.model_fields.items() if not info.is_required()]
    return Form(_plain(type), fields_of(action), optional=optional)


def _plain(name: str) -> str:
    return name.replace("_", " ").capitalize()


def facts(scene: Scene[Any], model: Model | Json) -> list[str]:
    """Returns each field as a line, for a game that has no words for it."""

    def said(value: Any) -> str:
        if isinstance(value, dict):
            return ", ".join(f"{said(key)} {said(inner)}" for key, inner in value.items()) or "none"
        if isinstance(value, list):
            return listed(map(said, value)) if value else "none"
        if isinstance(value, str):
            return scene.names.get(PlayerId(value)) or as_value(value)
        if isinstance(value, bool):
            return "yes" if value else "no"
        return "none" if value is None else str(value)

    fields = model if isinstance(model, dict) else model.model_dump(mode="json", exclude_none=True)
    return [f"{_plain(name.removesuffix('_id'))}: {said(value)}." for name, value in fields.items()]
