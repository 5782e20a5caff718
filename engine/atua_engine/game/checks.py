"""Checks of a game's declaration, which run when the game is loaded."""

import re
from collections.abc import Iterator

from atua_engine.game.hosting import Hosting
from atua_engine.game.purse import CorrectGarnets, TransferGarnetsOffer
from atua_engine.game.repairs import Repairs
from atua_engine.game.rules import AnyGame
from atua_engine.game.shapes import Result, RoundAction, RoundOffer, type_of


def faults(game: AnyGame) -> Iterator[str]:
    required = ("id", "title", "designer", "summary", "shapes")
    if missing := [name for name in required if not hasattr(game, name)]:
        yield f"it has no `{missing[0]}`"
        return
    shapes = game.shapes
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,39}", game.id):
        yield "its id must be lower-case letters, digits and hyphens"
    if not shapes.action:
        yield "it has no action"
    if bool(set(shapes.host_action) - {CorrectGarnets}) == (type(game.hosting) is Hosting):
        yield "host actions and a `Hosting` of its own go together"
    has_own_offers = not set(shapes.offer) <= {RoundOffer, TransferGarnetsOffer}
    for action in (*shapes.action, *shapes.host_action):
        if not type_of(action):
            yield f'the action {action.__name__} needs a field such as `type: Literal["pick"]`'
        if not has_own_offers and not issubclass(action, RoundAction):
            yield f"the action {action.__name__} has no round, so it needs an `Offer` of its own"
    for event in (*shapes.events, *shapes.explanations):
        if not isinstance(getattr(event, "type", None), str):
            yield f'the event {event.__name__} needs a line such as `type = "picked"`'
    listed = {*game.public_actions, *game.open_actions, *game.unlimited_actions}
    for name in listed - set(shapes.action_types):
        yield f"it lists the action type `{name}`, which it does not have"
    if not issubclass(shapes.result, Result):
        yield f"the result {shapes.result.__name__} must extend `Result`"
    if any(setting.is_required() for setting in shapes.settings.model_fields.values()):
        yield "each of its settings needs a default"
    if game.max_stake and "garnets" not in shapes.entry.model_fields:
        yield "it takes garnets in, so its entry needs the field `garnets`"
    if game.has_purse and game.recorder and not game.banking.gifts_only:
        yield "its recorder cannot know of the host's corrections, so it needs `Banking.gifts_only`"
    for name in ("prizes", "payout"):
        if hasattr(game.banking, name):
            yield f"`{name}` belongs on the game, and not on its `Banking`"
    if type(game.repairs) is not Repairs and game.recorder is None:
        yield "it has repairs of its own, so it needs a recorder"
