"""The pages for a request that could not be read or served."""

import sys

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views import defaults

from games.engine import MAX_RECORD_BYTES
from games.services.sweep import arrivals

from . import bodies


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return too_large(request)
    return defaults.bad_request(request, exception)


def too_large(request: HttpRequest) -> HttpResponse:
    reason = _("That is too large. The limit is %(form)d MB, or %(record)d MB for a logged-in player's game record.")
    return _refuse(request, 413, reason % {"form": bodies.MAX_FORM_BYTES >> 20, "record": MAX_RECORD_BYTES >> 20})


def too_slow(request: HttpRequest) -> HttpResponse:
    return _refuse(request, 408, _("That took too long to arrive. Check your connection and try again."))


def _refuse(request: HttpRequest, status: int, reason: str) -> HttpResponse:
    response = render(request, "error.html", {"refusal": reason}, status=status)
    response["Connection"] = "close"  # the rest of the body is not wanted
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    if not isinstance(sys.exception(), arrivals.CANNOT_SAVE):
        return defaults.server_error(request)
    reason = _("The site cannot save anything just now. Every clock will get this time back.")
    # Without the request, because the frame would ask the database who is reading.
    return HttpResponse(render_to_string("500.html", {"refusal": reason}), status=503, headers={"Retry-After": "10"})
