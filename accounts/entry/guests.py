"""Guests: people with only a name, who get back in by a personal link and may become an account at any time."""

import secrets
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import get_language

from accounts.links import site_link
from accounts.localize import reported_zone
from accounts.models import User
from accounts.once import View
from accounts.sessions import viewer

from . import sharers


def welcome(by_link: bool) -> bool:
    """Whether a visitor may become a guest now."""
    return bool(settings.UNO_GUESTS) and (by_link or settings.UNO_SIGNUP == "open")


def handle_for(request: HttpRequest) -> str:
    """The username of the guest that this form makes. No real one can hold the tilde, and nobody can guess it.

    A second tap gives the same, so that it finds the guest whose login was lost with the first one's reply.
    """
    once = request.POST.get("once")
    # The CSRF cookie is this browser's own secret.
    source = ascii([request.META.get("CSRF_COOKIE"), request.path, once]) if once else secrets.token_hex()
    return "guest~" + salted_hmac("guest", source, algorithm="sha256").hexdigest()[:16]


def create(handle: str, name: str, time_zone: str = "") -> User:
    guest = User(username=handle, shown_name=name, is_guest=True, guest_key=new_key())
    guest.language, guest.last_seen = get_language() or "", timezone.now()
    guest.time_zone = reported_zone(time_zone) or guest.time_zone
    guest.set_unusable_password()
    guest.save()
    return guest


def new_key() -> str:
    # No punctuation, which a chat app might take for the end of the link.
    return secrets.token_hex(16)


def personal_link(guest: User) -> str:
    return site_link("personal_link", guest.guest_key)


def replace_own_link(guest: User) -> None:
    """Give the guest a new personal link, and end their logins, which are tied to the unusable password."""
    guest.guest_key = new_key()
    guest.set_unusable_password()
    guest.save(update_fields=["guest_key", "password"])


def as_visitor(view: View) -> View:
    """Show a guest to an allauth view as a visitor, since it turns away whoever is logged in. See `arriving`."""

    @wraps(view)
    def wrapped(request: HttpRequest, **parts: Any) -> HttpResponseBase:
        if (user := viewer(request)) and user.is_guest:
            request.user = AnonymousUser()
            vars(request).update(guest=user, among_others=any(other != user for other in sharers.here(request)))
        return view(request, **parts)

    return wrapped


def arriving(request: HttpRequest) -> User | None:
    """The guest who is signing up or logging in, unless it is somebody else who is using this browser.

    On a shared device that is likely, and a merge cannot be undone, so there the guest must say that it is them.
    """
    unproved = getattr(request, "among_others", False) and request.POST.get("is_the_guest") != "yes"
    return None if unproved or "not_the_guest" in request.POST else getattr(request, "guest", None)


def needs_account(view: View) -> View:
    @wraps(view)
    def wrapped(request: HttpRequest, **parts: Any) -> HttpResponseBase:
        if (user := viewer(request)) and user.is_guest:
            return redirect_to_login("/games/", "account_signup")
        return view(request, **parts)

    return wrapped


def needs_name(user: User | None) -> bool:
    return user is None or (user.is_guest and not user.shown_name)
