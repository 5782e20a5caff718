"""How the host changes players' values: by a deal, or by a pasted table (S10 and S12)."""

from atua_engine import tables
from atua_engine.game import GARNETS, Code, Refusal, counted, in_quotes
from atua_engine.games.sealed_orders import faults, limits, play, sheets
from atua_engine.games.sealed_orders.state import Adjustment, Dealing, Round, SealedState
from atua_engine.games.sealed_orders.values import Amount, Deal, without_cards
from atua_engine.model import PlayerId


def dealt(at: Round, state: SealedState, deal: Deal, number: int) -> SealedState:
    faults.refuse(faults.of_deal(deal, at.settings.all_values))
    players = state.players_in(deal.to) if deal.to else state.players
    lacking = deal.each * len(players) - len(deal.cards)
    if not players:
        raise Refusal(Code.NOT_ALLOWED, "There is nobody to deal these cards to.")
    if lacking > 0 and deal.rest is None:
        raise Refusal(
            Code.NOT_ALLOWED,
            f"The deal of {in_quotes(deal.value)} has {counted(lacking, 'card')} too few.",
            hint="Add cards, or give it a `rest`.",
        )
    deck = [*deal.cards, *[deal.rest or ""] * lacking]
    at.chance(f"deal {number}").shuffle(deck)
    hands = {p: tuple(deck[n * deal.each : (n + 1) * deal.each]) for n, p in enumerate(players)}
    for player, cards in hands.items():
        held = state.values[player][deal.value]
        kept = held if isinstance(held, tuple) and not deal.replaces else ()
        state = state.with_value(player, deal.value, (*kept, *cards))
    return _recording(at, state, Dealing(number=number, deal=deal, dealt=hands))


def read(at: Round, pasted: tables.Pasted) -> tables.Table:
    values = at.settings.all_values
    numbers = [name for name, value in values.items() if not value.has_cards]
    expected = tables.Expected(
        people=at.plain_names,
        numbers=numbers,
        cards=[name for name in values if name not in numbers],
        usual=numbers[0] if len(values) == len(numbers) == 1 else None,
        passed_over=sheets.passed_over(at.state, values),
        stream_id=at.match_id,
        held={player: at.state.values_of(player) for player in at.state.players},
    )
    return tables.read(pasted, expected)


def adjustment(at: Round, table: tables.Table, *, add: bool) -> Adjustment:
    """Gives a table as what it adds, since that replays in any order with the round's gifts."""
    changes: dict[PlayerId, dict[str, Amount]] = {}
    for row in table.rows:
        held, own = at.state.values_of(row.person), dict[str, Amount]()
        for name, old in held.items():
            if isinstance(old, int) and name in row.numbers:
                new = row.numbers[name] + (old if add else 0)
                if new != old:
                    _check_number(at, row.person, name, old, new)
                    own[name] = new - old
            elif isinstance(old, tuple) and name in row.cards:
                cards = (*(old if add else ()), *row.cards[name])
                own |= {name: cards} if cards != old else {}
        if own:
            changes[row.person] = own
    adds = tables.fingerprint((row.person, row) for row in table.rows) if add else None
    return Adjustment(changes=changes, adds=adds)


def require_first_time(state: SealedState, table: tables.Table, new: Adjustment) -> None:
    """Refuses a table whose amounts were added earlier in this round, unless that was undone."""
    updates = [change for change in state.open.changes if isinstance(change, Adjustment)]
    same = [n for n, update in enumerate(updates) if new.adds and update.adds == new.adds]
    if same and not _is_undone(state, table, updates[same[-1]], updates[same[-1] + 1 :]):
        raise tables.already_applied("in this round")


def _is_undone(
    state: SealedState, table: tables.Table, update: Adjustment, later: list[Adjustment]
) -> bool:
    """Returns whether `later` updates have taken back every number and card that `update` added."""
    for row in table.rows:
        for name, added in row.numbers.items():
            changes = (each.changes.get(row.person, {}).get(name, 0) for each in later)
            taken_back = sum(abs(n) for n in changes if isinstance(n, int) and n * added < 0)
            if taken_back < abs(added):
                return False
        for name, cards in row.cards.items():
            then, now = update.changes.get(row.person, {}).get(name), state.values[row.person][name]
            lost = (
                without_cards(then, now)
                if isinstance(then, tuple) and isinstance(now, tuple)
                else ()
            )
            if without_cards(cards, lost):
                return False
    return True


def adjusted(at: Round, state: SealedState, adjustment: Adjustment) -> SealedState:
    """Makes all of an adjustment but its garnets."""
    play.seated(state, adjustment.changes)
    for player, changes in adjustment.changes.items():
        for name, change in changes.items():
            old = state.values_of(player).get(name)
            if isinstance(old, tuple) and isinstance(change, tuple):
                state = state.with_value(player, name, change)
            elif not isinstance(old, int) or not isinstance(change, int):
                raise Refusal(Code.NOT_ALLOWED, f"There is no such value as {in_quotes(name)}.")
            elif name != GARNETS:
                state = state.with_value(player, name, old + change)
    return _recording(at, state, adjustment) if adjustment.changes else state


def garnets_of(*changes: Dealing | Adjustment) -> dict[PlayerId, int]:
    """Gives what these changes add to each player's garnets."""
    sums: dict[PlayerId, int] = {}
    for change in changes:
        for player, own in change.changes.items() if isinstance(change, Adjustment) else ():
            if isinstance(amount := own.get(GARNETS), int):
                sums[player] = sums.get(player, 0) + amount
    return sums


def _check_number(at: Round, player: PlayerId, name: str, old: int, new: int) -> None:
    if name == GARNETS and new < 0:
        lacking = f"{at.name(player)} has only {counted(old, 'garnet')}."
        raise Refusal(Code.NOT_ENOUGH_GARNETS, lacking)
    if abs(new) > limits.MAX_AMOUNT:
        too_much = f"{at.name(player)} can have at most {limits.MAX_AMOUNT:,} {in_quotes(name)}."
        raise Refusal(Code.NOT_ALLOWED, too_much)


def _recording(at: Round, state: SealedState, change: Dealing | Adjustment) -> SealedState:
    for player, values in state.values.items():
        if not faults.cards_fit(values.values()):
            raise Refusal(
                Code.NOT_ALLOWED,
                f"{at.name(player)} can have {limits.CARDS_IN_A_VALUE} cards in a value, and"
                f" {limits.BYTES_OF_A_PLAYERS_CARDS:,} bytes of them in all.",
            )
    changes = (*state.open.changes, change)
    if limits.bytes_of(*changes) > limits.BYTES_OF_CHANGES_IN_A_ROUND:
        most = limits.BYTES_OF_CHANGES_IN_A_ROUND
        raise Refusal(Code.NOT_ALLOWED, f"A round's deals and updates can have {most:,} bytes.")
    return state.with_open(changes=changes)
