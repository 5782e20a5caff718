"""A host's table of names and holdings, applied to a season in one step."""

from datetime import datetime, timedelta

from pydantic import Field, StrictBool, TypeAdapter

from atua_engine import allowances, tables
from atua_engine.assets import GARNETS, Asset
from atua_engine.catalogue import GAMES
from atua_engine.errors import Code, Refusal
from atua_engine.events import secret
from atua_engine.season import announcing, ledger, roster
from atua_engine.season.events import SeasonTableRead
from atua_engine.season.roster import NewMember
from atua_engine.season.state import Member, Season, SeasonStep
from atua_engine.tables import Pasted
from atua_engine.text import Sentence
from atua_engine.validation import validated

# The same amounts cannot be added again for this long, and at most this many tables are remembered.
_REPEATS_REFUSED_FOR, _MOST_REMEMBERED = timedelta(days=1), 500


class SeasonTable(Pasted):
    reason: Sentence = Field("From the host's table", description="The ledger shows it.")
    new_members: StrictBool = Field(False, description="Add the names that are new, as members.")


def check_pasting(season: Season) -> None:
    allowances.check_room(season.allowance, allowances.HOST)


def paste(season: Season, given: SeasonTable, now: datetime) -> SeasonStep:
    # A column can bring a new asset only if the host has said that it is one.
    named = (meaning for meaning in (given.columns or {}).values() if not tables.is_role(meaning))
    new_assets = [validated(TypeAdapter(Asset).validate_python, name, "/columns") for name in named]
    assets = dict.fromkeys([*season.assets, *new_assets])
    table = tables.read(
        given,
        tables.Expected(
            people={member.id: member.name for member in season.members},
            numbers=[asset for asset in assets if not tables.is_role(asset)],
            usual=GARNETS,
            passed_over={column for game in GAMES.values() for column in game.words.sheet_columns},
            stream_id=season.id,
            held={m.id: {GARNETS: m.holdings.get(GARNETS, 0)} for m in season.members},
            takes_new_people=given.new_members,
            takes_new_columns=True,
        ),
    )
    read = SeasonTableRead(columns=table.columns, rows=len(table.rows), add=given.add)
    step = SeasonStep(season).charging(allowances.HOST, given).telling(secret(read))
    rows = []
    for row in table.rows:
        if row.person is None:
            step = roster.add(step, NewMember(name=row.name))
        rows.append((row.person or step.season.members[-1].id, row))
    if given.add and (amounts := tables.fingerprint(rows)):
        step = _remembering(step, amounts, now, again=bool(given.again))
    for member_id, row in rows:
        member = step.season.member(member_id)
        for asset, amount in row.unchanged.items():  # The host may think that this pays a match.
            _change_to(season, member, asset, amount)
        for asset, amount in row.numbers.items():
            change = amount if given.add else _change_to(season, member, asset, amount)
            step = ledger.enter_for_the_host(step, member.id, asset, change, given.reason)
        if row.message:
            step = announcing.tell(step, row.message, [member.id])
    return step


def _remembering(step: SeasonStep, amounts: str, now: datetime, *, again: bool) -> SeasonStep:
    """Records the hash of a table's amounts. Refuses a repeat within a day, unless `again`."""
    recent = {
        k: at for k, at in step.season.tables_added.items() if now - at < _REPEATS_REFUSED_FOR
    }
    if recent.pop(amounts, None) and not again:
        raise tables.already_applied("within the last day")
    return step.changing(tables_added=dict([*recent.items(), (amounts, now)][-_MOST_REMEMBERED:]))


def _change_to(season: Season, member: Member, asset: str, amount: int) -> int:
    """Returns the change that sets a holding to `amount`.

    Refuses if an unsettled match will yet change the holding, since that would count twice.
    """
    change = amount - member.holdings.get(asset, 0)
    owed = [match.payments[member.id] for match in season.unpaid if member.id in match.payments]
    is_staked = any(member.id in staked for staked in season.stakes.values())
    is_owed = any(asset in paid.prizes or (asset == GARNETS and paid.returned) for paid in owed)
    if change and (is_owed or (is_staked and asset == GARNETS)):
        raise Refusal(
            Code.GARNETS_IN_PLAY,
            f"What {member.called} holds depends on a match that is not yet settled.",
            hint="Settle that first, or paste amounts to add.",
        )
    return change
