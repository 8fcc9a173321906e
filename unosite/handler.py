"""Serves Django's synchronous views from a fixed pool of threads."""

import asyncio
import contextvars
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any

from django.conf import settings
from django.core import signals
from django.core.exceptions import RequestAborted, RequestDataTooBig
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpResponse, HttpResponseBase
from django.utils.translation import gettext

from games.engine import MAX_RECORD_BYTES

Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]

# Room above the largest record, so that a slightly larger one gets the upload form's own message.
MAX_BODY_BYTES = 2 * MAX_RECORD_BYTES


class PooledHandler(ASGIHandler):
    """Django's own handler starts a thread for each request and hops to it for each middleware.

    One hop to a bounded pool is faster, and caps how many views compete for the database.
    """

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self.pool = ThreadPoolExecutor(settings.UNO_THREADS, thread_name_prefix="view")

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        with suppress(RequestAborted):
            try:
                body = await self.read_body(_limited(receive))
            except RequestDataTooBig:
                reason = gettext("That is too large: the limit is %(size)d MB.") % {"size": MAX_RECORD_BYTES >> 20}
                response: HttpResponseBase = HttpResponse(reason, "text/plain; charset=utf-8", status=413)
            else:
                # A fresh context, so that no language or time zone is left over from the thread's last request.
                run = contextvars.Context().run
                response = await asyncio.get_running_loop().run_in_executor(self.pool, run, self.respond, scope, body)
            await self.send_response(response, send)

    def respond(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        signals.request_started.send(sender=type(self), scope=scope)
        with body:
            request, refusal = self.create_request(scope, body)
            if request and request.path == "/healthz":
                request.COOKIES = {}  # it must answer while the database, and so any session, is away
            response = self.get_response(request) if request else refusal
        assert response is not None
        response.close()  # gives this thread's database connection back
        return response


def _limited(receive: Receive) -> Receive:
    size = 0

    async def limited() -> Any:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > MAX_BODY_BYTES:
            raise RequestDataTooBig
        return message

    return limited
