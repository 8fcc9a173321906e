"""Serves Django's synchronous views from fixed pools of threads."""

import asyncio
import contextvars
import io
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from datetime import datetime
from functools import lru_cache, partial
from typing import IO, Any, TypeVar
from weakref import WeakValueDictionary

from channels.db import DatabaseSyncToAsync
from django.conf import settings
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse, parse_cookie
from django.urls import Resolver404, resolve
from django.utils import timezone

from accounts import sessions
from games.services.live.batches import Batches
from games.services.live.holding import Hold
from games.services.sweep import arrivals, probe
from games.views.serving import Lane, Served, Together

from . import bodies, proxies, together
from .bodies import Receive

T = TypeVar("T")
Send = Callable[[Any], Awaitable[None]]


class PooledHandler(ASGIHandler):
    """Runs each request, with all its middleware, in one hop to a bounded pool of threads.

    That is faster than Django's thread for each request, and caps how many views compete for the database.
    """

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self.pools: dict[Lane | None, ThreadPoolExecutor] = {
            None: ThreadPoolExecutor(settings.UNO_THREADS, thread_name_prefix="view")
        }
        self.batches: dict[Together, Batches[together.Post, HttpResponse | None]] = {}
        self.queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        if scope["path"].startswith(probe.PATH):
            # Answered here, so that it waits for no thread, needs no database and is in no log.
            headers = {probe.HEADER: probe.proof(scope["path"]), "Cache-Control": "no-store"}
            headers[proxies.HEADER] = proxies.fault_in(scope["headers"])
            await self.send_response(HttpResponse(status=204, headers=headers), send)
            return
        served = how_served(scope["path"])
        with suppress(RequestAborted):
            try:
                body = await self.read_within_limits(scope, receive, served)
            except (bodies.TooLarge, bodies.TooSlow) as refusal:
                # The middleware answers, so that the page is in the site's frame and the reader's language.
                kept = [header for header in scope["headers"] if not header[0].startswith(b"content-")]
                scope, body = scope | {"headers": kept, "refused_body": refusal}, io.BytesIO()
            hold = Hold() if served.may_be_held else None
            response = await self.answer(scope | {"hold": hold}, body, served)
            if hold and hold.group and await hold.woken():
                response = await self.answer(scope | {"woken": True}, io.BytesIO(), served)
            await self.send_response(response, send)

    async def read_within_limits(self, scope: Any, receive: Receive, served: Served) -> IO[bytes]:
        headers, most = dict(scope["headers"]), bodies.MAX_FORM_BYTES
        if scope["method"] == "POST" and served.takes_an_upload and await self.is_logged_in(headers):
            most = bodies.MAX_UPLOAD_BYTES
        if int(headers.get(b"content-length", 0)) > most:
            raise bodies.TooLarge
        return await self.read_body(bodies.limited(receive, most))

    async def is_logged_in(self, headers: dict[bytes, bytes]) -> bool:
        key = parse_cookie(headers.get(b"cookie", b"").decode("latin1")).get(settings.SESSION_COOKIE_NAME, "")
        try:
            users_of = DatabaseSyncToAsync(sessions.users_of, thread_sensitive=False, executor=self.pool_for(None))
            return any(await users_of([key]))
        except arrivals.CANNOT_SAVE:
            return False

    async def answer(self, scope: Any, body: IO[bytes], served: Served) -> HttpResponseBase:
        arrived, posted = timezone.now(), scope["method"] == "POST"
        with arrivals.here.move() if posted and served.beats_a_deadline else nullcontext():
            alone = partial(self.in_a_thread, served.lane, self.respond, scope, body, served, arrived)
            if posted and served.together:
                # In order of arrival, or a catch could overtake a last card that its batch has left to the view.
                async with self.queues.setdefault(scope["path"], asyncio.Lock()):
                    response = await self.answer_together(scope, body, served.together, arrived) or await alone()
            else:
                response = await alone()
            if posted and response.status_code == 503:
                arrivals.here.failed(since=arrived)
        return response

    async def answer_together(
        self, scope: Any, body: IO[bytes], work: Together, arrived: datetime
    ) -> HttpResponseBase | None:
        """Offer a POST to its view's next batch. ``None`` leaves it to the view."""
        if not together.suits(scope):
            return None
        if work not in self.batches:
            self.batches[work] = Batches(partial(self.in_a_thread, None, together.respond, work), together.MOST)
        response = await self.batches[work]((scope, body.read(), _route(scope["path"])))
        if response is None:
            body.seek(0)
            return None
        body.close()
        if response.status_code == 204:
            arrivals.here.heard(arrived)
        return response

    async def in_a_thread(self, lane: Lane | None, function: Callable[..., T], *args: object) -> T:
        # A fresh context, so that no language or time zone is left over from the thread's last request.
        run = partial(contextvars.Context().run, function, *args)
        return await asyncio.get_running_loop().run_in_executor(self.pool_for(lane), run)

    def pool_for(self, lane: Lane | None) -> ThreadPoolExecutor:
        if lane and lane not in self.pools:
            self.pools[lane] = ThreadPoolExecutor(lane.threads, thread_name_prefix=lane.name)
        return self.pools[lane]

    def respond(self, scope: Any, body: IO[bytes], served: Served, arrived: datetime) -> HttpResponseBase:
        signals.request_started.send(sender=type(self), scope=scope)
        with body:
            request, refusal = self.create_request(scope, body)
            if request and served.needs_no_session:
                request.COOKIES = {}
            response = self.get_response(request) if request else refusal
        assert response is not None
        if request and response.status_code < 400 and _is_a_players(request, served):
            arrivals.here.heard(arrived)
        if isinstance(response, StreamingHttpResponse) and not response.is_async:
            # Closing ends the stream, and making it may need the database. So it is made whole, here and now.
            response.streaming_content = _one_by_one(list(response))
        response.close()  # gives this thread's database connection back
        return response


_route = lru_cache(1024)(resolve)  # Django resolves the path again


def how_served(path: str) -> Served:
    try:
        return getattr(_route(path).func, "served", Served())
    except Resolver404:
        return Served()


def _is_a_players(request: HttpRequest, served: Served) -> bool:
    """Tell a player's request from a monitor's or a crawler's, which does not show that anybody can play."""
    return served.is_a_players_link or (hasattr(request, "user") and request.user.is_authenticated)


async def _one_by_one(chunks: list[bytes]) -> AsyncIterator[bytes]:
    for chunk in chunks:
        yield chunk
