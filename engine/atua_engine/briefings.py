"""A briefing is a view as text and forms, so a front end can show a game that it does not know."""

from collections.abc import Mapping
from datetime import datetime
from typing import Literal

from pydantic import ConfigDict, Field

from atua_engine.game import Form, Section
from atua_engine.game.fields import Scalar
from atua_engine.game.wording import LINKS
from atua_engine.model import Json, Model, PlayerId, omitted_when_empty, omitted_when_none

_PATH = "Where to send it, under the briefing's own parent."
_SCHEMA = "A JSON Schema of the whole body."
ControlGroup = Literal["start", "invitation", "people", "hosts", "spectators", "ending", "rematch"]


class BriefingAction(Model):
    model_config = ConfigDict(serialize_by_alias=True)

    type: str
    label: str
    path: str = Field(description=_PATH)
    form: Json = Field(serialization_alias="schema", description=_SCHEMA)
    confirm: str | None = omitted_when_none("A question to ask first: this cannot be taken back.")
    ends_match: bool | None = omitted_when_none("True for a host's action that ends the match.")


class Control(Model):
    """A command that the caller can give now."""

    model_config = ConfigDict(serialize_by_alias=True)

    operation: str
    label: str
    method: str
    path: str = Field(
        description=f"{_PATH} It is empty for the parent itself. A `{{name}}` in it is filled from"
        " the form's field of that name, which then leaves the body."
    )
    form: Json = Field(serialization_alias="schema", description=_SCHEMA)
    confirm: str | None = omitted_when_none("A question to ask first. It says what else this does.")
    group: ControlGroup | None = omitted_when_none("Controls of one group belong together.")


class Briefing(Model):
    headline: str
    awaited: bool = Field(description="If so, the first of `actions` is what is awaited.")
    deadline: datetime | None
    round_title: str | None = omitted_when_none("The round's own title, if it has one.")
    turn: PlayerId | None = omitted_when_none("Whose turn it is, if everybody may know.")
    sections: list[Section]
    links: list[str] = omitted_when_empty([], description=LINKS)
    notices: list[str] = Field(description="What a guest was told before joining.")
    actions: list[BriefingAction]
    open_actions: list[BriefingAction] = omitted_when_empty(
        [],
        description=(
            "A spectator gets these: the forms of an awaited player that hold no secret, for a"
            " shared screen to show. Send one as the player who fills it in."
        ),
    )
    unavailable: list[str] = Field(description="Why something is not among the actions.")
    controls: tuple[Control, ...] = Field(
        default=(), description="The commands besides those `actions`."
    )
    can: tuple[str, ...] = Field(
        default=(), description="The operation ids that this caller may use here now."
    )


def offered(form: Form, type: str, path: str, fixed: Mapping[str, Scalar]) -> BriefingAction:
    """Returns a form as a briefing's action. `fixed` holds the values that cannot be changed."""
    return BriefingAction(
        type=type,
        label=form.label,
        path=path,
        form=form.schema(fixed),
        confirm=form.confirm,
        ends_match=form.ends_match or None,
    )
