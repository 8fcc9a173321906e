"""What every request passes through, apart from Django's own middleware."""

import logging
import time
from collections.abc import Iterator

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import is_valid_path
from django.utils.encoding import escape_uri_path

from accounts.middleware import Handler

from . import bodies, errors

logger = logging.getLogger("unosite.access")

_STRAY_MARKS = 10


def access_log(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        began = time.perf_counter()
        response = get_response(request)
        log_access(request, response, began)
        return response

    return middleware


def log_access(request: HttpRequest, response: HttpResponse, began: float) -> None:
    # No query string: `?next=` can hold an invitation.
    path, spent = escape_uri_path(request.path), (time.perf_counter() - began) * 1000
    logger.info("%s %s %d %.0f ms", request.method, path, response.status_code, spent)


def security_headers(get_response: Handler) -> Handler:
    # Older Safari does not count a socket to the same host as 'self'.
    socket = settings.UNO_SITE_URL.replace("http", "ws", 1) if "[" not in settings.UNO_SITE_URL else ""
    policy = (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; manifest-src 'self'; "
        f"connect-src 'self' {socket}; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers["Content-Security-Policy"] = policy
        # Pages hold somebody's hand, so no shared cache may keep them.
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    return middleware


def refused_bodies(get_response: Handler) -> Handler:
    """Answer a request whose body `unosite.web.handler` would not read."""

    def middleware(request: HttpRequest) -> HttpResponse:
        refusal = getattr(request, "scope", {}).get("refused_body")
        if refusal is None:
            return get_response(request)
        return errors.too_large(request) if isinstance(refusal, bodies.TooLarge) else errors.too_slow(request)

    return middleware


def pasted_links(get_response: Handler) -> Handler:
    """Redirect a link that was copied with the comma, bracket or words after it to the page that it means."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method in ("GET", "HEAD") and not request.path.endswith("/") and not is_valid_path(request.path):
            for path in _shorter(request.path):
                if is_valid_path(path):
                    return HttpResponseRedirect(escape_uri_path(path))
        return get_response(request)

    return middleware


def _shorter(path: str) -> Iterator[str]:
    link = path.split()[0]
    if link != path:
        yield from (link, f"{link}/")
    for _ in range(_STRAY_MARKS):
        if link[-1].isalnum() or link[-1] == "/":
            return
        link = link[:-1]
        yield from (link, f"{link}/")
