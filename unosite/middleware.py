"""What every response gets: a line in the log and the security headers."""

import logging
import time

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.encoding import escape_uri_path

from accounts.middleware import Handler

logger = logging.getLogger("unosite.access")


def access_log(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        began = time.perf_counter()
        response = get_response(request)
        # No query string: `?next=` can hold an invitation.
        path, spent = escape_uri_path(request.path), (time.perf_counter() - began) * 1000
        logger.info("%s %s %d %.0f ms", request.method, path, response.status_code, spent)
        return response

    return middleware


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
