"""Taking up a finished game, or an upload, from its replay."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from accounts.entry import guests as guest_accounts
from accounts.once import once
from accounts.sessions import logged_in, viewer
from accounts.views import page_or_post
from games.models import Game, Status
from games.people.views.guests import let_in_alone
from games.replay import try_outs, uploads
from games.replay.forms import TryOutForm
from games.replay.playback import Playback, of_game
from games.services import heavy
from games.services.refusals import Refused
from games.views.common import cleaned
from games.views.serving import HEAVY, Served

from .replays import game_to_replay, not_shared

_MANY_MOVES = 200  # to write again; several at once would keep SQLite's one writer from others


@Served(HEAVY)
@page_or_post
def from_game(request: HttpRequest, game_id: str) -> HttpResponseBase:
    game, replay = game_to_replay(request, game_id), reverse("replay", args=[game_id])
    if game is None:
        return not_shared(request)
    if game.status != Status.FINISHED:
        raise Http404
    if viewer(request) is None and not guest_accounts.welcome(by_link=False):
        return redirect_to_login(replay)
    with heavy.in_turn(game.version > _MANY_MOVES):
        return _take_up(request, of_game(game_id), replay, game)


@Served(HEAVY)
@login_required
@page_or_post
def from_upload(request: HttpRequest, upload_id: str) -> HttpResponseBase:
    get_object_or_404(logged_in(request).uploads.only("user"), pk=upload_id)
    with heavy.in_turn(True):
        return _take_up(request, uploads.playback_of(upload_id), reverse("uploaded", args=[upload_id]))


def _take_up(request: HttpRequest, playback: Playback, replay: str, original: Game | None = None) -> HttpResponseBase:
    if request.method != "POST":  # the way back from logging in
        return redirect(replay)
    try:
        chosen = cleaned(TryOutForm(request.POST))
        replay += f"{min(chosen['step'], playback.last)}/"
        try_outs.need_possible(playback, chosen["step"])
        let_in_alone(request)
        # Once the first try has been played, the same form is a second try, and no second tap.
        fields = request.POST.copy()
        fields["played"] = str(try_outs.count_played(logged_in(request)))
        request.POST = fields  # type: ignore[assignment]
        return _open(request, playback=playback, original=original, **chosen)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(replay)


@once
def _open(
    request: HttpRequest, playback: Playback, step: int, seat: int | None, level: str, original: Game | None
) -> HttpResponse:
    return redirect(try_outs.open_try_out(logged_in(request), playback, step, seat, level, original))
