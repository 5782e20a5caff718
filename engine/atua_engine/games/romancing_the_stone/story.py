"""The longer texts of this game's events."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from atua_engine.game import Scene, counted, lines, listed, quoted, sentences
from atua_engine.games.romancing_the_stone import actions, events
from atua_engine.games.romancing_the_stone.judgement import StoneResult
from atua_engine.games.romancing_the_stone.settings import StoneSettings
from atua_engine.games.romancing_the_stone.state import Charms
from atua_engine.model import PlayerId

StoneScene = Scene[StoneSettings]

MISSED = "costs a point for good, and a desirable charm if there is one to discard"


def step(step: events.DayStep, name: Callable[[PlayerId], str]) -> str:
    player, order = name(step.player_id), step.order
    if order is None:
        penalty = f"{player} handed in no orders, takes a penalty and"
        if step.effect == "nothing":
            return f"{penalty} has no desirable charm to discard."
        return f"{penalty} discards a desirable charm."
    if isinstance(order, actions.Swap):
        return f"{player} swaps hands with {name(order.target)}."
    owner = player if isinstance(order, actions.DestroyOwn) else name(order.target)
    if step.shielded_by:
        return (
            f"{player} cannot hit {owner}, who has lost a charm to {name(step.shielded_by)} today."
        )
    if step.effect == "nothing":
        return f"{player} finds no charm in {owner}'s hand."
    whose = "their own" if isinstance(order, actions.DestroyOwn) else f"{owner}'s"
    instead = "" if step.charm == order.prefer else f", as no {order.prefer} one is left"
    return f"{player} destroys one of {whose} {step.charm} charms{instead}."


def hand_of(charms: Charms) -> str:
    if charms.empty:
        return "no charms"
    return f"{charms.desirable} desirable and {counted(charms.undesirable, 'undesirable charm')}"


def orders_of(scene: StoneScene, orders: Sequence[actions.Order], own: str) -> str:
    def one(order: actions.Order) -> str:
        if isinstance(order, actions.Swap):
            return f"swap hands with {scene.name(order.target)}"
        if isinstance(order, actions.DestroyOwn):
            whose = f"{own} own"
        else:
            whose = f"{scene.name(order.target)}'s"
        return f"destroy one of {whose} charms, {order.prefer} if possible"

    return "; then ".join(map(one, orders))


def charms_told(scene: StoneScene, told: events.CharmsTold) -> str:
    name, hand = scene.name(told.player_id), hand_of(told.charms)
    holds = {
        "start": f"{name} starts with {hand}.",
        "close": f"After day {scene.round}, {name} holds {hand}.",
        "reopening": f"With day {scene.round} reopened, {name} again holds {hand}.",
        "correction": f"After the host's correction, {name} holds {hand}.",
    }
    return sentences(
        told.missed_today and f"{name} handed in no orders, which {MISSED}.",
        holds[told.reason],
        told.missed_rounds
        and f"Missed days have cost {counted(told.missed_rounds, 'point')} in all.",
    )


def corrected(scene: StoneScene, told: events.SeatCorrected) -> str:
    name, correction = scene.name(told.player_id), told.correction
    amounts = {
        "desirable charm": correction.desirable,
        "undesirable charm": correction.undesirable,
        "garnet": correction.garnets,
        "missed day": correction.missed_rounds,
    }
    changes = (
        f"{counted(abs(n), what)} {'more' if n > 0 else 'fewer'}"
        for what, n in amounts.items()
        if n
    )
    return sentences(
        f"The host has corrected {name}'s seat: {listed(changes)}.",
        f"The reason: {quoted(correction.reason or '')}",
        told.orders_voided and f"{name}'s orders can no longer be paid for, and are void.",
    )


def garnets_changed(scene: StoneScene, change: events.GarnetsChanged) -> str:
    name, garnets = scene.name(change.player_id), counted(abs(change.amount), "garnet")
    if change.counterparty:
        other = scene.name(change.counterparty)
        giver, receiver = (other, name) if change.amount > 0 else (name, other)
        return f"{giver} has given {receiver} {garnets}."
    if change.reason == "correction":
        return f"The correction {'gives' if change.amount > 0 else 'costs'} {name} {garnets}."
    if change.reason == "extra_orders":
        return f"{name} has paid {garnets} for extra orders."
    if change.reason == "winnings":
        prize = change.for_winning or 0
        parts = lines(
            change.amount > prize and f"{change.amount - prize} for points",
            prize and f"{prize} for winning",
        )
        how = f": {listed(parts)}" if len(parts) > 1 else " for winning" if prize else " for points"
        return f"{name} earns {garnets}{how}."
    undone = change.undone or events.Undone(gifts={}, extra_orders=0, winnings=0)
    details = sentences(
        *(_gift_undone(name, scene.name(other), back) for other, back in undone.gifts.items()),
        undone.extra_orders
        and f"{name} gets back the {undone.extra_orders} paid for extra orders.",
        undone.corrections and "It undoes the host's correction.",
        undone.winnings and f"The {-undone.winnings} earned at the end must be earned again.",
    )
    total = f"{name} {'gets' if change.amount > 0 else 'gives'} back {garnets}."
    return f"Reopening day {scene.round} changes {name}'s garnets. {details or total}"


def _gift_undone(name: str, other: str, back: int) -> str:
    if not back:
        return f"It undoes the gifts between {name} and {other}, which were even."
    giver, receiver = (name, other) if back > 0 else (other, name)
    return f"It undoes {giver}'s gift of {counted(abs(back), 'garnet')} to {receiver}."


def explained(scene: StoneScene, day: events.RoundExplained) -> Iterator[str]:
    if day.steps:
        yield f"Day {scene.round}, step by step:"
    else:
        yield f"Day {scene.round} was cut short, but its gifts stand:"
    for giver, gifts in day.transfers.items():
        for receiver, amount in gifts.items():
            yield f"{scene.name(giver)} gives {scene.name(receiver)} {counted(amount, 'garnet')}."
    if day.steps:
        yield from (step(each, scene.name) for each in day.steps)
        for player, price in day.charged.items():
            yield f"{scene.name(player)} pays {counted(price, 'garnet')} for extra orders."
        for player, hand in day.hands.items():
            yield f"{scene.name(player)} is left with {hand_of(hand)}."
        yield f"The pile holds {hand_of(day.destroyed)}."


def ties_passed_over(scene: StoneScene, result: StoneResult) -> Iterator[str]:
    for score, rows in groupby(result.standings, key=lambda row: row.score):
        tied = [row.player_id for row in rows]
        if tied[0] in result.winners:
            return
        most = scene.settings.max_winners
        yield (
            f"{scene.listed(tied)} tie on {score} and are passed over,"
            f" since no more than {most} can win together."
        )
