"""What a host chooses for a match of any game, and may change later."""

from datetime import datetime
from typing import Annotated

from pydantic import Field, StrictInt, StringConstraints

from atua_engine import allowances
from atua_engine.errors import Refusal
from atua_engine.game.schedule import Schedule, fixed_at_start
from atua_engine.match import rounds
from atua_engine.match.events import MatchChanged
from atua_engine.match.refusals import or_else
from atua_engine.match.state import Match, Step
from atua_engine.model import Input
from atua_engine.text import Name

MAX_EDITS = 500

Metadata = Annotated[
    dict[
        Annotated[str, StringConstraints(min_length=1, max_length=40)],
        Annotated[str, StringConstraints(max_length=256)],
    ],
    Field(max_length=20, description="Your own notes. Only the host and webhooks get them."),
]
RemindBefore = Annotated[
    tuple[Annotated[StrictInt, Field(ge=1, le=366 * 24 * 3600)], ...],
    Field(
        max_length=5,
        description="Seconds before a deadline at which to remind those who have yet to act."
        " Without it, once, with a quarter of the time left.",
    ),
]


class MatchChanges(Input):
    """What is not given stays. `metadata` is replaced whole."""

    name: Name | None = None
    metadata: Metadata | None = None
    remind_before: RemindBefore | None = None
    schedule: Schedule | None = Field(None, description="It holds from the next round on.")


@or_else("nothing was changed")
def change(match: Match, changes: MatchChanges, now: datetime) -> Step:
    if match.edits >= MAX_EDITS:
        raise Refusal("not_allowed", f"A match can be changed {MAX_EDITS} times.")
    allowance = allowances.charged(match.allowance, allowances.HOST, changes)
    step = Step(match.but(edits=match.edits + 1, allowance=allowance))
    if changes.metadata is not None:
        step = step.changing(metadata=changes.metadata)
    if changes.remind_before is not None:
        step = rounds.with_reminders(step.changing(remind_before=changes.remind_before), now)
    name = changes.name if changes.name != match.name else None
    schedule = changes.schedule if changes.schedule != match.schedule else None
    if schedule and match.status != "lobby":
        match.require("lobby", "active")
        schedule = fixed_at_start(schedule, now)
        step = step.changing(outgoing_schedule=match.outgoing_schedule or match.schedule)
    if not name and not schedule:
        return step
    step = step.changing(name=name or match.name, schedule=schedule or match.schedule)
    return step.intervening(MatchChanged(name=name, schedule=schedule))
