"""The people who share a browser. At most one of them is logged in, and the others wait to be switched to."""

import secrets
from collections.abc import Iterable
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from accounts.models import Sharer, User

from . import cookies

MOST = 12
_STILL_IN_THE_ROOM = timedelta(minutes=10)
_COOKIE = "sharers"


def _key(request: HttpRequest) -> str:
    return vars(request).get("sharers_key") or cookies.read(request, _COOKIE)


def _digest(request: HttpRequest) -> str:
    return sha256(_key(request).encode()).hexdigest()


def _rows(request: HttpRequest) -> QuerySet[Sharer]:
    return Sharer.objects.filter(browser=_digest(request)) if _key(request) else Sharer.objects.none()


def prepare(request: HttpRequest, renew: bool = False) -> None:
    """Give the browser its key. It gets one before it needs it, or a lost reply to a switch would lose a guest."""
    if renew or not _key(request):
        vars(request)["sharers_key"] = _key(request) or secrets.token_hex(16)


def send_key(request: HttpRequest, response: HttpResponse) -> None:
    if key := vars(request).get("sharers_key"):
        cookies.write(response, _COOKIE, key)


def here(request: HttpRequest) -> list[User]:
    """Who has a place in this browser, in the order in which they came."""
    rows = _rows(request).filter(user__is_active=True).select_related("user").order_by("pk")
    return [row.user for row in rows if row.proof == row.user.get_session_auth_hash()]


def has_room(request: HttpRequest, user: User) -> bool:
    return len(set(here(request)) - {user}) < MOST


def keep(request: HttpRequest, user: User) -> bool:
    """Give this person a place in the browser, and say whether there was room."""
    if not has_room(request, user):
        return False
    prepare(request)
    fresh = {"proof": user.get_session_auth_hash(), "kept_at": timezone.now()}
    Sharer.objects.update_or_create(browser=_digest(request), user=user, defaults=fresh)
    return True


def in_the_room(people: Iterable[User]) -> set[int]:
    """The ids of those who have just had a shared device in their hands, and so are here without being online."""
    lately = Sharer.objects.filter(user__in=people, kept_at__gt=timezone.now() - _STILL_IN_THE_ROOM)
    return set(lately.values_list("user", flat=True))


def take_off(request: HttpRequest, user: User | None, **_: Any) -> None:
    _rows(request).filter(user=user).delete()


def end_if_inactive(instance: User, raw: bool, **_: Any) -> None:
    """End the places of somebody who is suspended or deleted. Lifting a suspension does not bring them back."""
    if not (instance.is_active or raw):
        instance.sharing.all().delete()


def forget_old(now: datetime) -> None:
    Sharer.objects.filter(kept_at__lt=now - timedelta(seconds=settings.SESSION_COOKIE_AGE)).delete()
