"""The way to a seat, by a table's link or by name, and what somebody without one is told."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.adapter import admit
from accounts.sessions import member, viewer
from accounts.views import page_or_post
from games.display.lists import GameRow, with_seats
from games.models import Game, Status
from games.services import access
from games.services.people import chat
from games.services.play.lock import locked
from games.services.refusals import Refused
from games.services.seating import invitations, waiting_room

from .common import not_yours, page_of


@page_or_post
def join(request: HttpRequest, token: str) -> HttpResponse:
    game = get_object_or_404(Game, token=token)
    if viewer(request) is None:
        if settings.UNO_SIGNUP == "invite" and game.status == Status.WAITING:
            admit(request)
        if request.method == "POST":
            return redirect_to_login(request.path, "account_signup")
    return _offer_seat(request, game)


@login_required
@page_or_post
def invitation(request: HttpRequest, game_id: str) -> HttpResponse:
    user = member(request)
    if not access.knows_of(game_id, user):
        raise Http404
    # From a page left open, somebody who has since sat down is shown their table.
    if request.POST.get("answer") == "decline" and not user.seats.filter(game_id=game_id).exists():
        with locked(game_id) as table:
            invitations.decline(table, user)
        messages.success(request, _("Invitation declined."))
        return redirect("my_games")
    return _offer_seat(request, Game.objects.get(pk=game_id))


def no_seat(request: HttpRequest, game_id: str, status: int = 404) -> HttpResponse:
    """Somebody who was invited to this table, or once sat at it, is told how things stand."""
    user = viewer(request)
    if user is None or not access.knows_of(game_id, user):
        return not_yours(request)
    if request.method != "POST":
        return redirect("invitation", game_id)
    return _page(request, game_id, reverse("invitation", args=[game_id]), status)


def _offer_seat(request: HttpRequest, game: Game) -> HttpResponse:
    user = viewer(request)
    if user and game.seats.filter(user=user).exists():
        return redirect(game)
    if user and request.method == "POST":
        try:
            with locked(game.pk) as table:
                waiting_room.sit(table, user)
        except Refused as refusal:
            return _page(request, game.pk, request.path, refusal.status, refusal)
        return redirect(game)
    return _page(request, game.pk, request.path)


def _page(
    request: HttpRequest, game_id: str, action: str, status: int = 200, refusal: Refused | None = None
) -> HttpResponse:
    user, game = viewer(request), with_seats(Game.objects.filter(pk=game_id)).get()
    row = GameRow.of(game, subject=user, reader=user)
    context: dict[str, Any] = {"game": row, "inviter": str(game.host), "action": action, "refusal": refusal}
    try:
        waiting_room.need_welcome(game, list(game.seats.all()), user)
    except Refused as obstacle:
        context["obstacle"] = obstacle
    if user:
        context["left"] = user.former_seats.filter(game=game).exists()
        context["chat"] = page_of(request, chat.heard_by(user, game.pk), "chat", 30)
        if invitation := user.invitations.filter(game=game).first():
            context |= {"inviter": str(invitation.inviter), "invited": invitation.open, "declined": invitation.declined}
    return render(request, "games/join.html", context, status=status)
