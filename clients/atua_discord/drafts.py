"""A form that somebody is filling in. It is kept in memory alone."""

import uuid

from atua_client import Json
from atua_discord import fields, inputs
from atua_discord.inputs import Entered, Input, Unfit
from atua_discord.naming import Viewpoint
from atua_discord.screens import INPUTS_IN_A_MODAL

_COLUMNS = "columns"
# These controls name a new person, who is picked from the server's members.
_OF_A_NEWCOMER = {
    *("add_player", "add_member", "add_host", "add_season_host"),
    *("substitute_player", "substitute_member"),
}


class Draft:
    def __init__(self, viewpoint: Viewpoint, offer: Json) -> None:
        self.viewpoint, self.offer = viewpoint, offer
        # A player's list may be a ranking, so only a host's may be an unordered menu.
        self.form = fields.Group("f", _schema_of(offer), ticks=viewpoint.role == "host")
        self._last_sent: tuple[Json, str] | None = None
        self.preview: str | None = None
        """The token of the last dry run. Atua refuses the form if its effect has changed since."""
        self.is_refused = False
        """Whether the last dry run was refused."""

    @property
    def inputs(self) -> list[Input]:
        return list(self.form.inputs("", required=True))

    @property
    def required(self) -> list[Input]:
        return [each for each in self.inputs if each.is_required]

    @property
    def edits(self) -> list[fields.Edit]:
        return list(self.form.edits(""))

    @property
    def unfinished(self) -> list[Input]:
        return [
            each for each in self.inputs if each.fault() or (each.is_required and each.is_empty())
        ]

    @property
    def is_ready(self) -> bool:
        return not self.unfinished and not self.fault()

    @property
    def pages(self) -> list[list[Input]]:
        """Returns the inputs, as many to a page as one modal holds."""
        pages: list[list[Input]] = []
        for each in self.inputs:
            is_full = pages and sum(other.parts for other in (*pages[-1], each)) > INPUTS_IN_A_MODAL
            if not pages or is_full or each.id == f"{_COLUMNS}-0":
                pages.append([])
            pages[-1].append(each)
        return pages

    @property
    def has_only_menus(self) -> bool:
        """Returns whether the inputs fit on the panel itself, so that no modal is needed."""
        rows = 4 if len(self.edits) <= 3 else 3
        are_menus = all(isinstance(each, inputs.Menu) for each in self.inputs)
        return are_menus and sum(each.parts for each in self.inputs) <= rows

    def take(self, entered: Entered) -> None:
        for each in self.inputs:
            each.take(entered)

    def fault(self) -> Unfit | None:
        """Returns what is wrong with several inputs together, once each is right by itself."""
        if self.unfinished:
            return None
        try:
            self.body()
        except Unfit as unfit:
            return unfit
        return None

    def body(self) -> Json:
        members = [each.member for each in self.inputs if isinstance(each, inputs.Somebody)]
        named = {"name": members[0].display_name} if members and members[0] else {}
        return named | (self.form.value() or {})

    def idempotency_key(self) -> str:
        """Returns the same key until the body changes, so that a second tap sends nothing twice."""
        if self._last_sent is None or self._last_sent[0] != self.body():
            self._last_sent = self.body(), str(uuid.uuid4())
        return self._last_sent[1]

    def ask_about_columns(self, guesses: dict[str, str]) -> None:
        """Adds a box for each column of a table that Atua could not read, with its guess."""
        hint = "Write name, message, ignore, or what the column counts."
        boxes = {
            column: {"title": column, "default": guess, "maxLength": 40, "description": hint}
            for column, guess in guesses.items()
        }
        schema = {"title": "Column", "properties": boxes}
        self.form.fields["columns"] = fields.Group(_COLUMNS, schema, ticks=True)


def _schema_of(offer: Json) -> Json:
    schema: Json = offer["schema"]
    own = schema["properties"]
    if offer.get("operation") not in _OF_A_NEWCOMER or "name" not in own:
        return schema
    member = {"title": "Who on this server", "format": fields.MEMBER}
    name = {"title": "Their name, if not their nickname", "maxLength": own["name"]["maxLength"]}
    return schema | {
        "properties": {key: own[key] for key in own if key.endswith("_id")}
        | {"external_id": member}
        | own
        | {"name": name},
        "required": [*(key for key in schema["required"] if key != "name"), "external_id"],
    }
