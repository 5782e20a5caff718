"""A season's view in words and forms. It is made from that view alone."""

from collections.abc import Iterator, Sequence

from atua_engine.game import (
    MAX_SENTENCE,
    Form,
    Section,
    as_name,
    counted,
    forms,
    in_quotes,
    lines,
    listed,
    ordinal,
    sentences,
)
from atua_engine.match.briefing import Briefing, BriefingAction, offered
from atua_engine.season.events import amount_of
from atua_engine.season.ledger import MAX_AMOUNT
from atua_engine.season.state import GARNETS
from atua_engine.season.views import MemberInfo, SeasonView
from atua_engine.text import MAX_NAME


def notices(*, open_holdings: bool) -> list[str]:
    return [
        "Garnets carry over from match to match, and members can give each other what they hold.",
        "Everybody sees every holding and gift."
        if open_holdings
        else "Only you and the host see what you hold.",
        "The host does not play, and says who goes out.",
    ]


def briefing(view: SeasonView, can: Sequence[str] = ()) -> Briefing:
    me = next((member for member in view.members if member.id == view.viewer.member_id), None)
    still_in = [member for member in view.members if member.status == "in"]
    gone = sorted((m for m in view.members if m.status == "out"), key=lambda m: m.place or 0)
    won = still_in and still_in[0].place == 1 and f"{as_name(still_in[0].name)} has won the season."
    parts = {
        "Your holdings": _holdings(me, "You hold") if me else [],
        "Still in": lines(still_in and f"{listed(as_name(member.name) for member in still_in)}."),
        "Out": [f"{ordinal(member.place or 0)} place: {as_name(member.name)}." for member in gone],
        "Holdings": [
            sentences(*_holdings(member, f"{as_name(member.name)} holds"))
            for member in view.members
            if member.holdings and member is not me
        ],
    }
    return Briefing(
        headline=won
        or sentences(
            f"{len(still_in)} of {counted(len(view.members), 'member')} still in."
            if view.members
            else "Nobody is on the roster yet.",
            me and me.status == "out" and "You are out, and can watch.",
        ),
        awaited=False,
        deadline=None,
        sections=[Section(title=title, lines=said) for title, said in parts.items() if said],
        notices=notices(open_holdings=view.open_holdings),
        actions=list(gifts(view) if me else _for_the_host(view)),
        unavailable=lines(
            me
            and me.garnets_in_play
            and "Garnets that are in a match cannot be given here until it is settled."
        ),
        can=list(can),
    )


def gifts(view: SeasonView) -> Iterator[BriefingAction]:
    still_in = {member.id: member for member in view.members if member.status == "in"}
    me = still_in.pop(view.viewer.member_id, None) if view.viewer.member_id else None
    if me is None or not still_in:
        return
    to = forms.choice("To", ((member.id, as_name(member.name)) for member in still_in.values()))
    for asset, held in (me.holdings or {}).items():
        if spare := held - ((me.garnets_in_play or 0) if asset == GARNETS else 0):
            fields = {"to": to, "amount": forms.number("How many", 1, min(spare, MAX_AMOUNT))}
            form = Form(
                f"Give {asset if asset == GARNETS else in_quotes(asset)}",
                fields,
                confirm="Give this away? You cannot take it back.",
            )
            yield offered(form, f"give {asset}", "gifts", {"asset": asset})


def _for_the_host(view: SeasonView) -> Iterator[BriefingAction]:
    if view.viewer.role == "host" and view.members:
        fields = {
            "member_id": forms.choice(
                "Member", ((member.id, as_name(member.name)) for member in view.members)
            ),
            "asset": forms.text("What", MAX_NAME, [GARNETS, "token of life"], default=GARNETS),
            "amount": forms.number(
                "How many", -MAX_AMOUNT, MAX_AMOUNT, description="Below zero, it takes."
            ),
            "reason": forms.text("Why", MAX_SENTENCE, ["Won the death match"]),
        }
        yield offered(
            Form("Give or take", fields, confirm="Enter this in the ledger?"),
            "add_entry",
            "entries",
            {},
        )


def _holdings(member: MemberInfo, holds: str) -> list[str]:
    held = listed(amount_of(asset, amount) for asset, amount in (member.holdings or {}).items())
    in_play = member.garnets_in_play
    return lines(
        f"{holds} {held}.",
        in_play and f"Of the garnets, {in_play:,} went into a match that is not yet settled.",
    )
