"""Sets the reader's language and time zone for a request, and notes that they are here."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import translation

from . import presence
from .localize import reading_as
from .sessions import viewer

Handler = Callable[[HttpRequest], HttpResponse]


def is_refresh(request: HttpRequest) -> bool:
    """Whether a page is fetching itself again, which a forgotten tab does too."""
    return request.META.get("HTTP_X_LIVE") == "refresh"


def reader(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        # Django would decode a form with any codec the request names, and some give text that cannot be stored.
        request.encoding = "utf-8"
        user = viewer(request)
        if user and not is_refresh(request):
            presence.touch(user)
        language = (user and user.language) or translation.get_language_from_request(request)
        with reading_as(user, language):
            response = get_response(request)
        response.headers.setdefault("Content-Language", language)
        return response

    return middleware
