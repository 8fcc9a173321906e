"""Opening a table, getting to a seat, and the waiting room."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.adapter import admit
from accounts.reading import member, viewer
from accounts.views import page_or_post
from games.forms.moves import whole_number
from games.forms.tables import BotForm, InviteForm, NewGameForm
from games.models import Game, Status
from games.services import lobby
from games.services.refusals import Refused
from games.services.table import Table, locked

from .common import cleaned
from .table import at_table


@login_required
@page_or_post
def new_game(request: HttpRequest) -> HttpResponse:
    user, posted = member(request), request.method == "POST"
    form, status = NewGameForm(user, request.POST if posted else None), 422 if posted else 200
    if not posted and "invite" in request.GET:
        form.initial = {**form.initial, "invite": request.GET["invite"], "bots": 0}
    if not posted and "public" in request.GET:
        form.initial = {**form.initial, "public": True, "bots": 0}
    if form.is_valid():
        data = form.cleaned_data
        bots = (data["bot_level"] or "casual",) * (data["bots"] or 0)
        try:
            game = lobby.open_table(
                user, data["seats"], data["turn_seconds"], form.chosen_rules(), public=data["public"],
                rated=data["rated"], bots=bots, guests=data["guests"],
            )  # fmt: skip
        except Refused as refusal:
            form.add_error(None, str(refusal))
            status = refusal.status
        else:
            form.remember()
            return redirect(game)
    return render(request, "games/new.html", {"form": form}, status=status)


@page_or_post
def join(request: HttpRequest, token: str) -> HttpResponse:
    game = get_object_or_404(Game, token=token)
    if viewer(request) is None:
        if settings.UNO_SIGNUP == "invite" and game.status == Status.WAITING:
            admit(request)
        if request.method == "POST":
            return redirect_to_login(request.path, "account_signup")
    return _offer_seat(request, game, invited=False)


@login_required
@page_or_post
def invitation(request: HttpRequest, game_id: str) -> HttpResponse:
    user = member(request)
    invited = get_object_or_404(user.invitations.select_related("game"), game_id=game_id)
    # From a page left open, somebody who has since sat down is shown their table.
    if request.POST.get("answer") == "decline" and not user.seats.filter(game_id=game_id).exists():
        with locked(game_id) as table:
            lobby.decline(table, user)
        messages.success(request, _("Invitation declined."))
        return redirect("my_games")
    return _offer_seat(request, invited.game, invited=True, lapsed=not invited.open)


def _offer_seat(request: HttpRequest, game: Game, invited: bool, lapsed: bool = False) -> HttpResponse:
    user, refusal = viewer(request), None
    if user and game.seats.filter(user=user).exists():
        return redirect(game)
    if user and request.method == "POST":
        try:
            with locked(game.pk) as table:
                if lapsed:
                    raise Refused(_("This invitation is no longer open."))
                lobby.sit(table, user)
            return redirect(game)
        except Refused as refused:
            refusal = refused
            game.refresh_from_db()
    seats = list(game.seats.select_related("user"))
    context = {
        "game": game,
        "seats": seats,
        "open": game.status == Status.WAITING and len(seats) < game.size and not lapsed,
        "invited": invited,
        "refusal": refusal,
    }
    return render(request, "games/join.html", context, status=refusal.status if refusal else 200)


@at_table
def sit(request: HttpRequest, table: Table) -> None:
    lobby.sit(table, member(request))


@at_table
def invite(request: HttpRequest, table: Table) -> None:
    lobby.invite(table, member(request), cleaned(InviteForm(request.POST))["username"])


@at_table
def add_bot(request: HttpRequest, table: Table) -> None:
    lobby.add_bot(table, member(request), cleaned(BotForm(request.POST))["level"])


@at_table
def remove(request: HttpRequest, table: Table) -> None:
    lobby.remove(table, member(request), whole_number(request.POST.get("seat")))


@at_table
def start(request: HttpRequest, table: Table) -> None:
    lobby.start(table, member(request))


@at_table
def leave(request: HttpRequest, table: Table) -> HttpResponse:
    lobby.leave(table, member(request))
    return redirect("my_games")


@at_table
def cancel(request: HttpRequest, table: Table) -> HttpResponse:
    lobby.cancel(table, member(request))
    return redirect("my_games")
