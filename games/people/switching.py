"""Handing a shared device on: covering it, switching to somebody, and where that leads."""

from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlsplit

from django.contrib import auth
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from django.middleware.csrf import rotate_token
from django.urls import Resolver404, resolve, reverse
from django.utils.translation import gettext as _

from accounts import sessions
from accounts.entry import devices, sharers
from accounts.models import User
from accounts.sessions import viewer
from games.models import Game, Status
from games.services import access
from games.services.live import updates
from games.services.refusals import Stale

from .claims import ASKER


def people(request: HttpRequest) -> list[User]:
    """Everybody on this device, with whoever is logged in."""
    return list(dict.fromkeys(filter(None, [*sharers.here(request), viewer(request)])))


def cover(request: HttpRequest) -> None:
    """End the login. Unlike logging out, that keeps the person's place and notifications on this device."""
    if (user := viewer(request)) is None:
        return
    if not sharers.keep(request, user):
        raise Stale(_("A device holds %(most)d people. Take somebody off first.") % {"most": sharers.MOST})
    asker, ending = request.session.get(ASKER), request.session.session_key
    request.session.flush()
    request.user = AnonymousUser()
    updates.check_sessions(user.pk, ending)
    rotate_token(request)  # by which a page that is still open, or that Back brings, knows: see js/people/cover.js
    if asker:
        request.session[ASKER] = asker


def switch_to(request: HttpRequest, user: User) -> None:
    cover(request)
    # A lost guest's question stays theirs while the host takes the device to answer it.
    asker = request.session.pop(ASKER, None)
    auth.login(request, user)
    sessions.note_no_proof(request)
    sharers.keep(request, user)
    if asker:
        request.session[ASKER] = asker


def take_off(request: HttpRequest, user: User) -> None:
    if user == viewer(request):
        auth.logout(request)
    sharers.take_off(request, user)
    user.destinations.filter(device=devices.this_device(request)).delete()


def _route(page: str) -> tuple[str, dict[str, Any]]:
    with suppress(Resolver404):
        match = resolve(unquote(urlsplit(page).path))
        return match.url_name or "", match.kwargs
    return "", {}


def game_at(page: str) -> Game | None:
    return Game.objects.filter(pk=_route(page)[1].get("game_id")).first()


def page_for(user: User, page: str) -> str:
    """The page that somebody else was on, if this person may see it too; or else their own games."""
    return page if page and _may_see(user, page) else reverse("my_games")


def _may_see(user: User, page: str) -> bool:
    route, parts = _route(page)
    if "game_id" in parts:
        if (game := game_at(page)) is None:
            return False
        if route in ("game", "invitation") and access.knows_of(game.pk, user):
            return True
        may = access.may_replay if route.startswith("replay") else access.may_watch
        return route != "invitation" and may(user, game, game.seats.all())
    if "club_id" in parts:
        return user.memberships.filter(club=parts["club_id"], left_at=None).exists()
    if "upload_id" in parts:
        return user.uploads.filter(pk=parts["upload_id"]).exists()
    if route == "profile":
        return (player := User.named(parts["name"])) is not None and access.may_see_profile(user, player)
    return route not in ("", "my_link", "account_logout")


def way_in(request: HttpRequest, page: str) -> str:
    """Where somebody who is new to this device goes: to an invitation if there is one, or else to log in."""
    route, parts = _route(page)
    if route in ("join", "join_club"):
        return page
    for person in people(request) if "club_id" in parts else []:
        if member := person.memberships.filter(club=parts["club_id"], left_at=None).first():
            return reverse("join_club", args=[member.club.token])
    game = game_at(page)
    if game and game.status == Status.WAITING and game.seats.filter(user__in=people(request)).exists():
        return reverse("join", args=[game.token])
    return reverse("account_login", query={"next": page} if page else None)
