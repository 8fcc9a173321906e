"""Carries pushes to sockets: straight to this process's own, and over the Redis channel layer to other servers'.

A server subscribes once, for all its sockets. So no socket waits for Redis, and all work while it is away.
"""

import asyncio
import atexit
import logging
import secrets
import threading
from collections.abc import Iterable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import cache
from typing import Any

import redis
from channels.layers import BaseChannelLayer, get_channel_layer
from django.conf import settings

logger = logging.getLogger(__name__)

Message = dict[str, Any]
Inbox = asyncio.Queue[Message]

_PATIENCE_SECONDS = 3
_THIS_PROCESS = secrets.token_hex(8)

_inboxes: dict[str, set[Inbox]] = {}
_outbox: list[tuple[list[str], Message]] = []
_publishing = asyncio.Lock()
_on_their_way: set[Future[None]] = set()
_loop: asyncio.AbstractEventLoop | None = None
_starting = threading.Lock()


def use_loop(loop: asyncio.AbstractEventLoop) -> None:
    """A server sends from the loop its sockets live on."""
    global _loop
    _loop = loop


def join(group: str, inbox: Inbox) -> None:
    _inboxes.setdefault(group, set()).add(inbox)


def leave(group: str, inbox: Inbox) -> None:
    _inboxes[group].remove(inbox)
    if not _inboxes[group]:
        del _inboxes[group]


def send(groups: list[str], message: Message) -> None:
    """From any thread. It returns at once, so no move waits for Redis."""
    with _starting:
        if _loop is None and settings.REDIS_URL:  # a worker, or a command
            loop = asyncio.new_event_loop()
            threading.Thread(target=loop.run_forever, name="push", daemon=True).start()
            atexit.register(lambda: wait(_on_their_way.copy(), _PATIENCE_SECONDS))
            use_loop(loop)
    if groups and _loop and not _loop.is_closed():
        sending = asyncio.run_coroutine_threadsafe(_send(groups, message), _loop)
        _on_their_way.add(sending)
        sending.add_done_callback(_on_their_way.discard)


async def listen() -> None:
    """Take in other processes' pushes, for ever. Once subscribed, the layer reconnects by itself."""
    layer = _layer()
    while True:
        try:
            channel = await layer.new_channel()
            await layer.group_add(_servers(), channel)
            while True:
                parcel = await layer.receive(channel)
                if parcel["from"] != _THIS_PROCESS:
                    for groups, message in parcel["pushes"]:
                        _deliver(groups, message)
        except Exception:
            logger.exception("cannot listen for pushes")
        with suppress(redis.RedisError):
            await layer.flush()
        await asyncio.sleep(1)


def _layer() -> BaseChannelLayer:
    layer = get_channel_layer()
    assert layer is not None
    return layer


@cache
def _servers() -> str:
    """Redis publishes across all its databases, and another may hold a copy of this site, with the same games."""
    return f"servers.{redis.ConnectionPool.from_url(settings.REDIS_URL).connection_kwargs.get('db', 0)}"


def _deliver(groups: Iterable[str], message: Message) -> None:
    for inbox in {inbox for group in groups for inbox in _inboxes.get(group, ())}:
        if inbox.full():  # a page that reads too slowly has more use for the newest
            inbox.get_nowait()
        inbox.put_nowait(message)


async def _send(groups: list[str], message: Message) -> None:
    _deliver(groups, message)
    if not settings.REDIS_URL:
        return
    _outbox.append((groups, message))
    # Whoever gets the lock sends all that has gathered. One round trip each would fall behind on a busy server.
    async with _publishing:
        pushes = list(_outbox)
        _outbox.clear()
        try:
            if pushes:
                await _publish({"from": _THIS_PROCESS, "pushes": pushes})
        except Exception:
            logger.warning("a push was lost", exc_info=True)


async def _publish(parcel: Message) -> None:
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):  # a frozen Redis would let pushes pile up
            await _layer().group_send(_servers(), parcel)
    except TimeoutError:
        raise redis.TimeoutError(f"no answer in {_PATIENCE_SECONDS} s") from None
