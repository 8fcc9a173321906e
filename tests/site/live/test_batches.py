"""Work is done at once when nothing else waits, and otherwise together."""

import asyncio

from games.consumers import threads
from games.services.live import batches
from games.services.live.batches import Batches


def outcomes(work, *waves):
    """Each wave asks at one moment, just after the work has begun for the one before."""

    async def ask():
        begun, asked = asyncio.Event(), []

        async def noted(items):
            begun.set()
            return await work(items)

        batched = Batches(noted, most=3)
        for wave in waves:
            asked += [asyncio.create_task(batched(item)) for item in wave]
            await begun.wait()
        return await asyncio.wait_for(asyncio.gather(*asked, return_exceptions=True), 30)

    return asyncio.run(ask())


def test_each_gets_their_own_result_and_a_failure_stays_in_its_batch():
    failure, done = LookupError(), []

    async def work(items):
        done.append(items)
        if 3 in items:
            raise failure
        return [-item for item in items]

    assert outcomes(work, [1], [2, 3, 4, 5]) == [-1, failure, failure, failure, -5]
    assert done == [[1], [2, 3, 4], [5]]


def test_a_batch_that_is_stuck_holds_up_no_other(monkeypatch):
    monkeypatch.setattr(batches, "_PATIENCE_SECONDS", 0)
    freed = asyncio.Event()

    async def work(items):
        if items == ["frees it"]:
            freed.set()
        await freed.wait()
        return items

    assert outcomes(work, ["stuck"], ["frees it"]) == ["stuck", "frees it"]


def test_a_caller_who_has_gone_does_not_fail_the_others():
    async def ask():
        async def work(items):
            gone.cancel()
            return items

        batched = Batches(work, most=3)
        gone, staying = (asyncio.create_task(batched(item)) for item in "ab")
        return await staying

    assert asyncio.run(ask()) == "b"


def test_one_sockets_fault_fails_no_other():
    async def ask():
        inverse = threads.batched(lambda numbers: [1 / number for number in numbers])
        return await asyncio.gather(*map(inverse, (1, 0, 2)), return_exceptions=True)

    one, fault, half = asyncio.run(ask())
    assert (one, type(fault), half) == (1, ZeroDivisionError, 0.5)
