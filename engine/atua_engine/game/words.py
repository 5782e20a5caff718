"""How a game is shown to people. Words are made only from what the viewer may have."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from atua_engine.game.forms import Form, fields_of
from atua_engine.game.moves import SettingsT
from atua_engine.game.shapes import Action
from atua_engine.model import Json, Model, PlayerId

ViewT = TypeVar("ViewT", bound=Model)


@dataclass(frozen=True, slots=True)
class Scene(Generic[SettingsT]):
    """What everybody in a match knows at one moment."""

    settings: SettingsT
    round: int
    names: Mapping[PlayerId, str]


class Words(Generic[SettingsT, ViewT]):
    short_match: Mapping[str, Any] = {}
    """Settings to suggest for a match that is over in a few rounds."""
    list_position: int = 100
    """Games are listed by this, and then by id."""

    def form(self, scene: Scene[SettingsT], offer: Any, action: type[Action]) -> Form:
        """Whatever it allows must be accepted. By default it follows the action's model."""
        return Form(offer.type.replace("_", " ").capitalize(), fields_of(action))

    def sheet(self, view: ViewT, result: Any) -> Sequence[Json]:
        """Rows for the host's spreadsheet, each with a `player_id`. Others are added bare."""
        return [row.model_dump() for row in getattr(result, "standings", ())]

    def narrate(self, event: Json) -> Sequence[str]:
        """Lines that tell of one event in the host's feed."""
        return ()
