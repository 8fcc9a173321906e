"""The threads on which sockets use the database."""

from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from channels.db import DatabaseSyncToAsync
from django.db import InterfaceError, OperationalError

from games.services.live.batches import Batches

T = TypeVar("T")

MOST_AT_ONCE = 32
_pool = ThreadPoolExecutor(3, thread_name_prefix="socket")


async def query(function: Callable[..., T], *args: Any) -> T:
    result: T = await DatabaseSyncToAsync(function, thread_sensitive=False, executor=_pool)(*args)
    return result


def batched(function: Callable[[list[Any]], Sequence[T]]) -> Callable[[Any], Awaitable[T]]:
    """As `query`, for a function that answers many sockets at once. Each calls it with its own item."""
    together: Batches[Any, T] = Batches(partial(query, function), MOST_AT_ONCE)

    async def ask(item: Any) -> T:
        try:
            return await together(item)
        except (OperationalError, InterfaceError):
            raise
        except Exception:  # the fault may be another's
            return (await query(function, [item]))[0]

    return ask
