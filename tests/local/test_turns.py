"""The order in which `atua serve` serves its callers, on a clock that the work itself moves."""

import asyncio

import pytest

from atua_api.local import accounts, memory
from atua_api.local import turns as turns_module
from atua_api.local.turns import MOST_LONG_AT_ONCE, SLICE, SubAccount, Turns


@pytest.fixture
def turns(monkeypatch):
    turns, clock = Turns(), [0.0]
    monkeypatch.setattr(turns_module.time, "perf_counter", lambda: clock[0])
    turns.order = []

    def work(name, slices):
        def run():
            for _ in range(slices):
                clock[0] += 1.1 * SLICE
                turns.order.append(name)
                turns.give_way()
            return name

        return run

    turns.work = work
    return turns


def test_a_newcomer_is_served_before_eight_who_have_had_more(turns):
    async def run():
        heavy = [turns.take(n, turns.work("heavy", 20)) for n in range(8)]
        while len(turns.order) < 40:
            await asyncio.sleep(0)
        arrived = len(turns.order)
        await turns.take("bystander", turns.work("bystander", 1))
        assert turns.order.index("bystander") == arrived
        assert await asyncio.gather(*heavy) == ["heavy"] * 8

    asyncio.run(run())


def test_eight_requests_of_one_caller_get_one_share_and_keep_their_order(turns):
    async def run():
        many = [turns.take("one", turns.work(number, 2)) for number in range(8)]
        await asyncio.gather(*many, turns.take("other", turns.work("other", 8)))

    asyncio.run(run())
    assert turns.order[:16].count("other") == 8
    assert [name for name in turns.order if name != "other"] == sorted(2 * list(range(8)))


def test_an_endless_line_of_newcomers_starves_nobody(turns):
    async def run():
        regular = turns.take("regular", turns.work("regular", 5))
        newcomers = [turns.take("first", turns.work("newcomer", 1))]
        while not regular.done() and len(newcomers) < 1000:
            newcomers.append(turns.take(len(newcomers), turns.work("newcomer", 1)))
            await newcomers[-2]

    asyncio.run(run())
    assert turns.order.count("regular") == 5 and len(turns.order) < 200


def test_only_a_few_long_jobs_go_on_at_once(turns):
    async def run():
        await asyncio.gather(*(turns.take(n, turns.work(n, 100)) for n in range(8)))

    asyncio.run(run())
    assert len(set(turns.order[8 * 24 : 8 * 24 + 150])) == MOST_LONG_AT_ONCE


def test_a_long_job_that_had_to_wait_does_not_then_come_before_a_newcomer(turns):
    async def run():
        heavy = [turns.take(n, turns.work(n, 300)) for n in range(MOST_LONG_AT_ONCE + 1)]
        while not any(job.done() for job in heavy):
            await asyncio.sleep(0)
        arrived = len(turns.order)
        await turns.take("bystander", turns.work("bystander", 1))
        assert turns.order.index("bystander") <= arrived + 1
        await asyncio.gather(*heavy)

    asyncio.run(run())


def test_work_is_dropped_if_its_caller_has_gone_before_it_began(turns):
    async def run():
        first, second = (turns.take("one", turns.work(name, 2)) for name in ("first", "second"))
        second.cancel()
        await first
        await turns.take("one", turns.work("third", 1))

    asyncio.run(run())
    assert turns.order == ["first", "first", "third"]


def test_a_sleeper_and_a_failure_hold_up_nobody(turns):
    async def run():
        sleeper = turns.take("sleeper", lambda: turns.sleep(0.05) or turns.order.append("woken"))
        with pytest.raises(ZeroDivisionError):
            await turns.take("failure", lambda: 1 / 0)
        await turns.take("other", turns.work("other", 1))
        await sleeper

    asyncio.run(run())
    assert turns.order == ["other", "woken"]


def test_a_made_up_credential_or_header_makes_no_new_caller(api):
    match = api.stone()

    def caller(bearer, acting_for=None):
        return accounts.by_credential(api.runtime, bearer, acting_for)

    assert caller(match.tokens["p1"][:-4] + "0000") is caller(None) is None
    assert (
        caller(match.tokens["p1"], "x") == caller(match.tokens["p1"]) != caller(match.tokens["p2"])
    )
    assert caller(api.key, "p1") != caller(api.key, "p2")
    assert accounts.by_address(("2001:db8::1", 1)) == accounts.by_address(("2001:db8::2", 2))


class Holder:
    is_cut = False

    def abort(self):
        self.is_cut = True


def test_past_a_limit_whoever_holds_the_most_memory_loses_a_connection():
    books, small, large = memory.Memory(), Holder(), Holder()
    books.note(small, "one", 1000)
    books.note(large, "one", memory.MOST_FOR_A_CALLER)
    assert (small.is_cut, large.is_cut) == (False, True)
    crowd = [Holder() for _ in range(5)]
    for number, holder in enumerate(crowd):
        books.note(holder, number, memory.MOST_IN_ALL // 5 + 1 - number)
    assert [holder.is_cut for holder in (small, *crowd)] == [False, True] + [False] * 4


def test_callers_who_share_a_credential_get_one_share_between_them(turns):
    async def run():
        many = [turns.take(SubAccount("key", n), turns.work(n, 2)) for n in range(8)]
        await asyncio.gather(*many, turns.take("other", turns.work("other", 8)))

    asyncio.run(run())
    assert turns.order[:16].count("other") == 8
    assert set(turns.order[:16]) == {"other", *range(8)}


def test_padding_the_header_makes_no_new_caller(api):
    token = api.stone().tokens["host"]
    assert (
        len({accounts.by_credential(api.runtime, token, name) for name in ("p1", " p1", "x")}) == 1
    )
    padded = ("p1", " p1\t", "%701", "p1%20")
    assert len({accounts.by_credential(api.runtime, api.key, name) for name in padded}) == 1


@pytest.mark.parametrize("error", [StopIteration, asyncio.CancelledError])
def test_no_error_of_one_job_stops_the_next(turns, error):
    def fail():
        raise error

    async def run():
        failed, after = turns.take("one", fail), turns.take("one", lambda: "served")
        assert await after == "served" and isinstance(failed.exception(), RuntimeError)

    asyncio.run(run())
