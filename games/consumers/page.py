"""What all sockets share: who may open one, for how long, and how it is told things."""

import asyncio
import json
import logging
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest
from django.utils import timezone, translation
from pydantic_core import to_json

from accounts import sessions
from accounts.entry.cookies import with_earlier_names
from accounts.models import User
from games.services.live import relay, updates
from games.services.players import own_games
from games.services.sweep import arrivals

from . import roll_call
from .roll_call import Answer, Beat
from .threads import MOST_AT_ONCE, batched, query

logger = logging.getLogger(__name__)

MAX_MESSAGES = 30  # in ten seconds; a page sends about one
# In each server process. Visitors share one allowance, so that they cannot take the players' room.
MAX_SOCKETS, MAX_FOR_VISITORS, MAX_FOR_A_PERSON = 10_000, 2000, 50
SESSION_CHECK_SECONDS = 60
_CHECK_WITH_A_HEARTBEAT_SECONDS = 40  # sooner, since that is done for many at once
POLICY_VIOLATION, NOT_ALLOWED, TRY_AGAIN_LATER = 4008, 4003, 1013
_UNREAD_UPDATES = 100

# After a restart all pages come at once. Those that are in must not wait behind the rest.
_connecting = asyncio.Semaphore(MOST_AT_ONCE)
_user_of = batched(sessions.users_of)
_open: Counter[int | str | None] = Counter()  # by user, with None for visitors, and "all"


class PageSocket(AsyncWebsocketConsumer):
    """What all sockets share. By itself it refuses, which is the answer to an unknown address."""

    user: User | None = None
    window_began = 0.0
    messages = 0
    closed = False

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # Channels would subscribe each socket to Redis, and fail it whenever Redis is away.
        self.scope, self.base_send = scope, send
        self.inbox = relay.Inbox(_UNREAD_UPDATES)
        self.opened_at = timezone.now()
        self.joined: list[str] = []
        self.counted_as: list[int | str | None] = []
        self.one_at_a_time = asyncio.Lock()
        # Channels would start a task for each message, which many watchers make costly.
        listening = [asyncio.create_task(self.listen(source)) for source in (receive, self.inbox.get)]
        try:
            ended, _ = await asyncio.wait(listening, return_when=asyncio.FIRST_COMPLETED)
            for task in ended:
                task.result()
        finally:
            for task in listening:
                task.cancel()
            for group in self.joined:
                relay.here.leave(group, self.inbox)
            _open.subtract(self.counted_as)
        with suppress(OperationalError, InterfaceError):
            await self.has_closed()

    async def listen(self, source: Callable[[], Awaitable[Any]]) -> None:
        while (message := await source())["type"] != "websocket.disconnect":
            async with self.one_at_a_time:
                await self.dispatch(message)
        async with self.one_at_a_time:
            self.closed = True

    async def dispatch(self, message: dict[str, Any]) -> None:
        try:
            # The update about a logout or a suspension may have been lost, and a socket need never send a heartbeat.
            if message["type"] not in ("websocket.receive", "roll.called", "roll.failed"):
                await self.check_session_if_due()
            if not self.closed:
                await getattr(self, get_handler_name(message))(message)
        except (OperationalError, InterfaceError):
            logger.exception("a socket was closed because the database failed")
            await self.refuse(TRY_AGAIN_LATER)
        except RuntimeError as error:
            # Uvicorn closes a socket that breaks the protocol, and refuses our answer before it tells us so.
            if "after sending 'websocket.close'" not in str(error):
                raise
            self.closed = True

    async def connect(self) -> None:
        headers = {name.decode("latin1"): value.decode("latin1") for name, value in self.scope["headers"]}
        request = HttpRequest()
        request.COOKIES = self.scope["cookies"] = with_earlier_names(self.scope["cookies"])
        request.META["HTTP_ACCEPT_LANGUAGE"] = headers.get("accept-language", "")
        self.language = translation.get_language_from_request(request)
        self.session_key = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
        if not _from_our_page(headers):
            await self.refuse(NOT_ALLOWED)
            return
        async with _connecting:
            self.user = await self.session_user()
            if self.take_room():
                await self.open()
            else:
                await self.refuse(TRY_AGAIN_LATER)

    def take_room(self) -> bool:
        who, most = (self.user.pk, MAX_FOR_A_PERSON) if self.user else (None, MAX_FOR_VISITORS)
        if _open["all"] >= MAX_SOCKETS or (settings.UNO_RATE_LIMITS and _open[who] >= most):
            return False
        self.counted_as = ["all", who]
        _open.update(self.counted_as)
        return True

    async def open(self) -> None:
        await self.refuse(NOT_ALLOWED)

    async def heartbeat(self, beat: Beat) -> None:
        roll_call.here.add(beat)

    async def roll_called(self, message: dict[str, Any]) -> None:
        beat, answer = message["beat"], message["answer"]
        if answer.login and self.user is beat.user:  # or else it has been read again meanwhile
            self.user, self.session_checked = answer.login, time.monotonic()
        await self.check_session_if_due()
        if self.closed:
            return
        await self.answer_heartbeat(beat, answer)
        # An open socket outlasts a bad certificate or a lost name. Only a request shows that a move would arrive.
        if arrivals.here.address_silent and self.user and beat.visible and not self.closed:
            await self.tell(stale=True)

    async def roll_failed(self, message: dict[str, Any]) -> None:
        await self.refuse(TRY_AGAIN_LATER)

    async def answer_heartbeat(self, beat: Beat, answer: Answer) -> None:
        raise NotImplementedError

    async def has_closed(self) -> None:
        pass

    def join(self, *groups: str) -> None:
        for group in (*groups, *([updates.user_group(self.user.pk)] if self.user else [])):
            self.joined.append(group)
            relay.here.join(group, self.inbox)

    async def refuse(self, code: int) -> None:
        self.closed = True
        await self.close(code)

    async def tell(self, **message: object) -> None:
        await self.send(_as_text(**message, now=round(time.time(), 1)))

    async def session_user(self) -> User | None:
        self.session_checked = time.monotonic()
        return await _user_of(self.session_key) if self.session_key else None

    async def check_session_if_due(self) -> None:
        if self.user and not self.closed and time.monotonic() - self.session_checked > SESSION_CHECK_SECONDS:
            await self.check_session({"ending": None})

    async def check_session(self, message: dict[str, Any]) -> None:
        user = None if message.get("ending") == self.session_key else await self.session_user()
        if user is None:
            await self.refuse(NOT_ALLOWED)
        self.user = user

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        now = time.monotonic()
        if now - self.window_began > 10:
            self.window_began, self.messages = now, 0
        self.messages += 1
        try:
            beat = json.loads(text_data or "")
        except (ValueError, RecursionError):
            beat = None
        if not isinstance(beat, dict) or self.messages > MAX_MESSAGES:
            await self.refuse(POLICY_VIOLATION)
        else:
            due = self.user and now - self.session_checked > _CHECK_WITH_A_HEARTBEAT_SECONDS
            visible, session_key = beat.get("visible") is True, self.session_key if due else None
            await self.heartbeat(Beat(self.inbox, beat.get("stamp"), visible, self.user, session_key))

    async def still_looking(self, message: dict[str, Any]) -> None:
        pass

    async def fetch_again(self, message: dict[str, Any]) -> None:
        await self.tell(stale=True)

    async def lead_on(self, next_table: Callable[[User], str | None]) -> None:
        """Takes the reader to a live game that has started without asking them, if there is one."""
        if self.user and (address := await query(next_table, self.user)):
            await self.tell(go=address)

    def count_waiting(self, but: str = "") -> int:
        return own_games.count_waiting(self.user.pk, but) if self.user else 0


@lru_cache(16)  # all who watch a table get the same
def _as_text(**message: object) -> str:
    return to_json(message).decode()


def _from_our_page(headers: dict[str, str]) -> bool:
    origin, host = headers.get("origin"), headers.get("host", "")
    try:
        known_host = urlsplit(f"//{host}").hostname in [name.strip("[]") for name in settings.ALLOWED_HOSTS]
    except ValueError:
        return False
    scheme = urlsplit(settings.UNO_SITE_URL).scheme
    return origin == settings.UNO_SITE_URL or (known_host and origin == f"{scheme}://{host}")
