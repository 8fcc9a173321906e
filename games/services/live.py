"""Pushes to open pages. A push is only a hint: one that is lost is made up for by the page's heartbeat."""

import asyncio
import logging
import threading
from collections.abc import Iterable
from typing import Any

from channels.layers import get_channel_layer
from django.conf import settings
from django.db import transaction

from games.snapshot import Snapshot

logger = logging.getLogger(__name__)

LOBBY = "lobby"
_PATIENCE_SECONDS = 3

_loop: asyncio.AbstractEventLoop | None = None
_starting = threading.Lock()


def user_group(user_id: int) -> str:
    return f"user.{user_id}"


def watchers_group(game_id: str) -> str:
    return f"game.{game_id}"


def use_loop(loop: asyncio.AbstractEventLoop) -> None:
    """A server pushes from its own loop: the in-memory layer wakes no other."""
    global _loop
    _loop = loop


def _sending_loop() -> asyncio.AbstractEventLoop | None:
    with _starting:
        if _loop is None and settings.REDIS_URL:  # a worker, or a command
            loop = asyncio.new_event_loop()
            threading.Thread(target=loop.run_forever, name="push", daemon=True).start()
            use_loop(loop)
    return _loop


async def _send(groups: list[str], message: dict[str, Any]) -> None:
    layer = get_channel_layer()
    assert layer is not None
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            for group in groups:
                await layer.group_send(group, message)
    except Exception as error:
        logger.warning("push lost: %r", error)


def _push(groups: list[str], message: dict[str, Any]) -> None:
    def hand_over() -> None:
        # Nobody waits for the result, so no move waits for Redis.
        if (loop := _sending_loop()) and not loop.is_closed():
            asyncio.run_coroutine_threadsafe(_send(groups, message), loop)

    transaction.on_commit(hand_over, robust=True)


def game_changed(snapshot: Snapshot, also_tell: Iterable[int], in_lobby: bool) -> None:
    people = {player.user_id for player in snapshot.players if player.user_id} | set(also_tell)
    groups = [user_group(user_id) for user_id in people] + [watchers_group(snapshot.id)] * snapshot.public
    _push(groups, {"type": "game.changed", "id": snapshot.id, "snapshot": snapshot.dumps()})
    if in_lobby:
        _push([LOBBY], {"type": "look.again"})


def look_again(user_ids: Iterable[int]) -> None:
    _push([user_group(user_id) for user_id in user_ids], {"type": "look.again"})


def check_sessions(user_id: int, ending: str | None = None) -> None:
    """Close this person's sockets that may no longer stay open, and any of the session that is ``ending``."""
    _push([user_group(user_id)], {"type": "check.session", "ending": ending})


async def leave(group: str, channel: str) -> None:
    layer = get_channel_layer()
    assert layer is not None
    try:
        await layer.group_discard(group, channel)
    except Exception as error:
        logger.warning("could not leave %s: %r", group, error)
