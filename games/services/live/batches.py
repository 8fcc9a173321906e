"""Work that is done for many at once, where a query for twenty costs little more than a query for one."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_PATIENCE_SECONDS = 0.25  # a batch that is held up for longer holds up no other


class Batches(Generic[T, R]):
    """Does one caller's work at once if it is idle, and otherwise with that of all who came meanwhile."""

    def __init__(self, work: Callable[[list[T]], Awaitable[Sequence[R]]], most: int) -> None:
        self.work, self.most = work, most
        self.waiting: list[tuple[T, asyncio.Future[R]]] = []
        self.starting: asyncio.Task[None] | None = None
        self.running: set[asyncio.Task[None]] = set()

    async def __call__(self, item: T) -> R:
        """The result for this item. If the work raises, it does so for the whole batch."""
        result: asyncio.Future[R] = asyncio.get_running_loop().create_future()
        self.waiting.append((item, result))
        if self.starting is None or self.starting.done():
            self.starting = asyncio.create_task(self._start_each())
        return await result

    async def _start_each(self) -> None:
        while self.waiting:
            batch, self.waiting = self.waiting[: self.most], self.waiting[self.most :]
            self.running.add(task := asyncio.create_task(self._run(batch)))
            task.add_done_callback(self.running.discard)
            await asyncio.wait([task], timeout=_PATIENCE_SECONDS)

    async def _run(self, batch: list[tuple[T, asyncio.Future[R]]]) -> None:
        try:
            for (_, result), value in zip(batch, await self.work([item for item, _ in batch]), strict=True):
                if not result.done():  # or its caller has gone
                    result.set_result(value)
        except Exception as error:
            for _, result in batch:
                if not result.done():
                    result.set_exception(error)
