"""A season's ledger, in which every change of a holding is an entry (L1 and L2)."""

from pydantic import Field, StrictInt, field_validator

from atua_engine import allowances
from atua_engine.assets import Asset, amount_of, require_no_twin
from atua_engine.errors import Code, Refusal
from atua_engine.events import public, secret
from atua_engine.model import Input, MemberId
from atua_engine.people import MemberRef
from atua_engine.season.events import EntryMade, Part
from atua_engine.season.state import Member, Season, SeasonStep
from atua_engine.text import Sentence

MAX_AMOUNT = 1_000_000
MAX_ASSETS = 20
# Nobody shares an allowance, since reaching its end would betray what the others did.
MAX_HOST_ENTRIES = 20_000
MAX_GIFTS = 10_000


class NewEntry(Input):
    member_id: MemberRef
    asset: Asset
    amount: StrictInt = Field(ge=-MAX_AMOUNT, le=MAX_AMOUNT, description="Below zero, it takes.")
    reason: Sentence

    @field_validator("amount")
    @classmethod
    def _some(cls, amount: int) -> int:
        if amount == 0:
            raise ValueError("must not be zero")
        return amount


class Gift(Input):
    to: MemberRef
    asset: Asset
    amount: StrictInt = Field(ge=1, le=MAX_AMOUNT)


def enter(
    step: SeasonStep,
    member_id: MemberId,
    asset: str,
    amount: int,
    reason: str,
    part: Part | None = None,
) -> SeasonStep:
    """Makes an entry, which is the one way in which a holding changes."""
    if not amount:
        return step
    season = step.season
    member = season.member(member_id)
    held = member.holdings.get(asset, 0)
    if held + amount < 0:
        raise Refusal(Code.NOT_ENOUGH, f"{member.called} has only {amount_of(asset, held)}.")
    if season.spare(member, asset) + amount < 0:
        raise Refusal(
            Code.GARNETS_IN_PLAY,
            f"{member.called} has {amount_of(asset, season.in_play(member_id))} in a match.",
            hint="They come back when it is settled.",
        )
    holdings = {name: n for name, n in (member.holdings | {asset: held + amount}).items() if n}
    entry = EntryMade(
        member_id=member_id,
        name=member.name,
        asset=asset,
        amount=amount,
        balance=held + amount,
        reason=reason,
        part=part,
    )
    told = public(entry) if season.open_holdings else secret(entry, member_id)
    return step.with_member(member.but(holdings=holdings)).telling(told)


def check_entering(season: Season) -> None:
    allowances.check_room(season.allowance, allowances.HOST)
    if not season.members:
        raise Refusal(Code.NOT_FOUND, "This season has no such member.")
    if season.host_entries >= MAX_HOST_ENTRIES:
        raise Refusal(
            Code.NOT_ALLOWED, f"A host can make {MAX_HOST_ENTRIES:,} entries in a season."
        )


def check_assets(season: Season, *new: str) -> None:
    """Refuses new assets that differ from others only by a plural, or that would be too many.

    The limit is the season's and not a member's, so that no gift fails on what its receiver has.
    Prizes that a match has yet to pay count too.
    """
    assets = season.assets
    for name in new:
        require_no_twin(name, assets)
        assets.append(name)
    if len(set(assets)) > MAX_ASSETS:
        raise Refusal(Code.NOT_ALLOWED, f"A season can have {MAX_ASSETS} assets at a time.")


def enter_for_the_host(
    step: SeasonStep, member_id: MemberId, asset: str, amount: int, reason: str
) -> SeasonStep:
    check_entering(step.season)
    if amount > 0:
        check_assets(step.season, asset)
    elif amount < 0:
        require_no_twin(asset, step.season.assets)
    step = step.changing(host_entries=step.season.host_entries + bool(amount))
    return enter(step, member_id, asset, amount, reason)


def give_or_take(season: Season, wanted: NewEntry) -> SeasonStep:
    member = season.member(wanted.member_id)
    step = SeasonStep(season)
    step = enter_for_the_host(step, member.id, wanted.asset, wanted.amount, wanted.reason)
    return step.charging(allowances.HOST, wanted)


def check_giving(season: Season, giver: Member) -> None:
    _require_in(season, giver)
    allowances.check_room(season.allowance, giver.id)
    if giver.gifts_made >= MAX_GIFTS:
        raise Refusal(Code.NOT_ALLOWED, f"A member can make {MAX_GIFTS:,} gifts in a season.")


def give(season: Season, giver_id: MemberId, gift: Gift) -> SeasonStep:
    giver, receiver = season.member(giver_id), season.member(gift.to)
    if giver == receiver:
        raise Refusal(Code.NOT_ALLOWED, "Nobody can give to themselves.")
    check_giving(season, giver)
    _require_in(season, receiver)
    require_no_twin(gift.asset, giver.holdings)  # What the others hold may be secret.
    step = SeasonStep(season).charging(giver.id, gift)
    step = step.with_member(giver.but(gifts_made=giver.gifts_made + 1))
    step = enter(step, giver.id, gift.asset, -gift.amount, f"A gift to {receiver.called}")
    return enter(step, receiver.id, gift.asset, gift.amount, f"A gift from {giver.called}")


def _require_in(season: Season, member: Member) -> None:
    if member.id in season.out:
        raise Refusal(Code.NOT_ALLOWED, f"{member.called} is out, and only watches.")
