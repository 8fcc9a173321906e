"""A form that is sent twice, by a second tap or because its reply was lost, acts once."""

import secrets
import time
from collections.abc import Callable
from functools import wraps
from hashlib import sha256
from typing import Any

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.html import format_html
from django.utils.safestring import SafeString

View = Callable[..., HttpResponseBase]

# After this the same form acts again. On a page reached by Back, `once.js` lets it do so sooner.
_REMEMBERED_SECONDS = 60
_PATIENCE_SECONDS = 5
_UNDER_WAY = "under way"


def once_field() -> SafeString:
    """The hidden field for a form whose view is marked `@once`. A request without it acts every time."""
    return format_html('<input type="hidden" name="once" value="{}">', secrets.token_hex(8))


def once(view: View, has_ended: Callable[[str], bool] = lambda _location: False) -> View:
    """Make a view give a repeat of an accepted POST the first one's answer. A refused one is tried again.

    So is one whose answer leads to something that ``has_ended``, such as a cancelled table.
    """

    @wraps(view)
    def guarded(request: HttpRequest, **parts: Any) -> HttpResponseBase:
        if not request.POST.get("once"):
            return view(request, **parts)
        key = _key(request)
        if not cache.add(key, _UNDER_WAY, _REMEMBERED_SECONDS) and (first := _first_answer(key)):
            if not has_ended(first.get("Location", "")):
                return first
            cache.set(key, _UNDER_WAY, _REMEMBERED_SECONDS)
        try:
            response = view(request, **parts)
        except Exception:
            cache.delete(key)
            raise
        if response.status_code in (204, 302):
            cache.set(key, (response.status_code, response.get("Location")), _REMEMBERED_SECONDS)
        else:
            cache.delete(key)
        return response

    return guarded


def _key(request: HttpRequest) -> str:
    # Other choices on the same page are another request. No trace of a password belongs in the cache.
    fields = sorted(field for field in request.POST.lists() if field[0] not in ("csrfmiddlewaretoken", "password"))
    return "once:" + sha256(ascii([request.user.pk, request.path, fields]).encode()).hexdigest()


def _first_answer(key: str) -> HttpResponse | None:
    give_up = time.monotonic() + _PATIENCE_SECONDS
    while (answer := cache.get(key)) == _UNDER_WAY and time.monotonic() < give_up:
        time.sleep(0.05)
    if answer in (None, _UNDER_WAY):
        return None
    status, location = answer
    return HttpResponse(status=status, headers={"Location": location} if location else {})
