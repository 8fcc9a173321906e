"""Serves the small POSTs of pages' scripts in batches, without the middleware. See `Served.together`."""

import io
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.exceptions import BadRequest
from django.core.handlers.asgi import ASGIRequest
from django.db import close_old_connections
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CsrfViewMiddleware
from django.urls import ResolverMatch
from django.utils import translation

from accounts.localize import reading_as
from games.services.play.lock import NeedsItsOwnLock
from games.services.sweep import arrivals
from games.views.serving import Together

from . import errors, proxies
from .middleware import log_access, security_headers

logger = logging.getLogger(__name__)

MOST = 32
_MOST_BYTES = 2048

Post = tuple[Any, bytes, ResolverMatch]


def suits(scope: Any) -> bool:
    """Whether this is a small form from a page's script, which is content with a 204."""
    headers = dict(scope["headers"])
    is_a_form = headers.get(b"content-type", b"").startswith(b"application/x-www-form-urlencoded")
    return is_a_form and b"x-live" in headers and 0 < int(headers.get(b"content-length", 0)) <= _MOST_BYTES


def respond(together: Together, posts: Sequence[Post]) -> list[HttpResponse | None]:
    """Answer each of these, or with ``None`` leave it to its view, which also words every refusal."""
    began, requests = time.perf_counter(), [_trusted(*post) for post in posts]
    answers: dict[HttpRequest | None, HttpResponse] = {}
    trusted = [request for request in requests if request]
    try:
        answers = {request: HttpResponse(status=204) for request in together(trusted)}
    except arrivals.CANNOT_SAVE:
        # No second try: it would wait as long again, and a commit that failed may yet have been made.
        logger.exception("a batch of requests failed")
        answers = {request: _cannot_save(request) for request in trusted}
    except NeedsItsOwnLock:
        pass
    except Exception:
        logger.warning("a batch of requests failed, so each is served alone", exc_info=True)
    finally:
        close_old_connections()
    for request in trusted:
        if request in answers:
            log_access(request, answers[request], began)
    return [answers.get(request) for request in requests]


def _cannot_save(request: HttpRequest) -> HttpResponse:
    user = getattr(request, "user", None)  # if the work got that far
    with reading_as(user, translation.get_language_from_request(request)):
        return security_headers(errors.server_error)(request)


class _CsrfCheck(CsrfViewMiddleware):
    def _reject(self, request: HttpRequest, reason: str) -> None:
        raise BadRequest(reason)


_csrf = _CsrfCheck(lambda _request: HttpResponse())


def _trusted(scope: Any, body: bytes, route: ResolverMatch) -> HttpRequest | None:
    """The request, if it passes what the middleware would check before a login: host, https and CSRF."""
    with suppress(Exception):  # whatever is wrong with one request must not fail the others
        request = ASGIRequest(scope, io.BytesIO(body))
        request.encoding, request.resolver_match = "utf-8", route
        request.get_host()
        _csrf.process_view(request, route.func, (), {})
        if proxies.advice_for(request) is None and (request.is_secure() or not settings.SECURE_SSL_REDIRECT):
            return request
    return None
