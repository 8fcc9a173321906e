"""One turn, played from a mail without logging in."""

from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from accounts import presence
from accounts.localize import reading_as
from accounts.models import MailMode, User
from accounts.sessions import viewer
from accounts.views import page_or_post
from games.display import table as table_display
from games.forms.moves import read_move
from games.services.notify import turn_links
from games.services.play import turns
from games.services.play.lock import Table, locked
from games.services.refusals import Refused, Stale
from games.snapshot import Snapshot


def _outcome(table: Table, user: User, turn_number: int) -> str:
    """What the next page says. It goes in the address, because a link whose turn is over reads nothing of the game."""
    if table.state.turn_number == turn_number:
        return ""
    if table.state.finished:
        return "?moved=over"
    return "?moved=again" if table.on_turn is table.seat_of(user) else "?moved=yes"


# The token in the address is the proof, and no cookie is relied on.
@csrf_exempt
@never_cache
@page_or_post
def turn_link(request: HttpRequest, token: str) -> HttpResponse:
    found = turn_links.read(token)
    if found is None:
        raise Http404
    seat, turn_number = found
    user, refusal = seat.user, None
    assert user is not None
    if request.method != "POST" and viewer(request) == user:
        return redirect("game", seat.game_id)
    with reading_as(user):
        if request.method == "POST":
            try:
                with locked(seat.game_id) as table:
                    if table.state.turn_number != turn_number:
                        raise Stale(_("That turn is already over."))
                    version, move = read_move(request.POST, seat.number or 0)
                    if move.action == "resign":
                        raise Refused(_("Log in to resign."))
                    turns.submit(table, user, version, move)
                presence.touch(user)
                return redirect(request.path + _outcome(table, user, turn_number))
            except Refused as refused:
                refusal = refused
        snapshot = Snapshot.load(seat.game_id)
        assert snapshot is not None
        if snapshot.turn_number != turn_number:
            moved = None if refusal else request.GET.get("moved")
            ending = {"game_id": seat.game_id, "moved": moved, "again": moved == "again", "over": moved == "over"}
            ending["will_write"] = user.mail_mode in (MailMode.EACH, MailMode.DIGEST)
            return render(request, "table/turn_over.html", ending, status=200 if moved else 410)
        html = table_display.render(snapshot, user, turn_link=request.path, csrf_token=get_token(request))
        context = {"table": html, "game_id": seat.game_id, "refusal": refusal}
        return render(request, "table/turn.html", context, status=refusal.status if refusal else 200)
