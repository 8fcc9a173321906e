"""The table's page, and everything done at a table in play."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.middleware import is_refresh
from accounts.sessions import logged_in, viewer
from accounts.views import page_or_post
from games import hooks
from games.display import planner, sharing, story, table as table_display, times
from games.forms.moves import begun_query, change_plan, read_begun, read_move, whole_number
from games.forms.orders import GameOrdersForm, OneMoreOrderForm
from games.models import Game, Seat, Status
from games.models.game import LONGEST_PAUSE
from games.services import access
from games.services.play import clocks, pace, stand_ins, turns
from games.services.play.lock import Table, locked
from games.services.players import changes, own_games
from games.services.refusals import Refused
from games.services.seating import opening
from games.snapshot import Entry, Snapshot
from games.views.serving import Served

from . import plain_moves
from .common import cleaned, from_script, page_of
from .invitations import no_seat

Action = Callable[[HttpRequest, Table], HttpResponse | None]

_MOVES_A_PAGE = 200
_SECONDS_TO_SEE_MY_MOVE = 4


def show(request: HttpRequest, game_id: str, refusal: Refused | None = None) -> HttpResponse:
    user, snapshot = viewer(request), Snapshot.load(game_id)
    if snapshot is None or not access.may_watch(user, snapshot, snapshot.players):
        return no_seat(request, game_id)
    me = snapshot.player(user)
    if user and not me and snapshot.status == Status.WAITING and access.was_removed(game_id, user):
        return no_seat(request, game_id, refusal.status if refusal else 200)
    if user and me and me.held and me.handed_by is None and not is_refresh(request):
        stand_ins.note_looking(game_id, user)
        return show(request, game_id, refusal)
    elsewhere = own_games.count_waiting(user.pk, but=game_id) if user else 0
    seat = Seat.objects.select_related("game", "user").get(pk=me.seat_id) if me else None
    beside = hooks.merged([*hooks.table_page(request, snapshot, seat), *hooks.game_page(request, game_id)])
    context = {
        "game_id": game_id,
        "title": (me and snapshot.title) or story.opponents(snapshot, user),
        "table": table_display.render(
            snapshot, user, get_token(request), elsewhere, beside.get("unread", 0), begun=read_begun(request)
        ),
        "waiting": elsewhere + 1 if table_display.counts_as_waiting(snapshot, user) else elsewhere,
        "refusal": refusal,
        **table_display.about(snapshot),
        "typed": request.POST,
        "planner": planner.of(snapshot, me),
        "planning": "plan" in request.GET or "planning" in request.POST,
        **(_for_the_seated(snapshot, seat) if seat else {}),
    }
    context["leaving"] = "moved" in request.GET and table_display.goes_on_from(snapshot, user, elsewhere)
    response = render(request, "table/page.html", context | beside, status=refusal.status if refusal else 200)
    if context["leaving"]:
        response.headers["Refresh"] = f"{_SECONDS_TO_SEE_MY_MOVE}; url={reverse('next_game')}?after={game_id}"
    return response


def _for_the_seated(snapshot: Snapshot, seat: Seat) -> dict[str, Any]:
    waiting = snapshot.status == Status.WAITING
    playing = snapshot.status == Status.PLAYING and seat.number in snapshot.view(None).playing
    # A newcomer is spared the orders, unless one of them plays their cards unasked.
    needs_orders = seat.game.cuts_in_by_order or not (seat.user and seat.user.newcomer)
    return {
        "seated": True,
        "auto_uno": snapshot.auto_uno,
        "same_number": snapshot.rules.same_number,
        "before_deal": waiting,
        "watching": sharing.watching(seat.game),
        "short_clock": not seat.game.slow,
        "pace": _pace_choices(snapshot, seat) if playing else None,
        "brisk": snapshot.brisk,
        "shows_orders": playing and needs_orders,
        "has_own_orders": seat.orders is not None,
        "orders": GameOrdersForm(seat.game, initial={"orders": seat.standing_orders()}),
        "can_invite": waiting and len(snapshot.players) < snapshot.size,
        "recent_opponents": own_games.recent_opponents(seat.user) if waiting and seat.user else [],
    }


def _pace_choices(snapshot: Snapshot, seat: Seat) -> dict[str, Any] | None:
    game = seat.game
    if game.among_strangers or game.practice or game.in_cup:
        return None
    return {
        "may_pause": not game.paused_at,
        "pause_ends": game.paused_at and game.paused_at + LONGEST_PAUSE,
        "missing": pace.why_not_live(snapshot, seat.user_id) if game.slow else "",
        "online": snapshot.stamp.rpartition("-")[2],
        "other": "live" if game.slow else "slow",
        "clock": times.clock_name(clocks.other_pace(game)),
    }


@require_safe
def game(request: HttpRequest, game_id: str) -> HttpResponse:
    return show(request, game_id)


@require_safe
def log(request: HttpRequest, game_id: str) -> HttpResponse:
    """Every move so far, the newest first."""
    user, snapshot = viewer(request), Snapshot.load(game_id)
    if snapshot is None or not access.may_watch(user, snapshot, snapshot.players):
        return no_seat(request, game_id)
    stored = Game.objects.get(pk=game_id)
    page = page_of(request, stored.log.filter(number__lte=snapshot.version).order_by("-number"), size=_MOVES_A_PAGE)
    entries = [Entry(entry.number, entry.by, entry.events) for entry in page.items]
    if not page.next and snapshot.position:
        entries.append(Entry(0, "", stored.opening))
    lines = table_display.recap_of(snapshot._replace(recent=entries[::-1]), snapshot.player(user), since=0)
    return render(request, "table/log.html", {"game_id": game_id, "lines": lines[::-1], "page": page})


def at_table(action: Action) -> Callable[..., HttpResponse]:
    """Make a view of a POST, run under the game's lock. A refusal changes nothing, and is shown above the table."""

    @wraps(action)
    def view(request: HttpRequest, game_id: str) -> HttpResponse:
        if request.method != "POST":  # a reload, or the way back from logging in
            return redirect("game", game_id)
        try:
            with locked(game_id) as table:
                if not access.may_watch(logged_in(request), table.game, table.seats):
                    raise Http404
                response = action(request, table)
        except (Game.DoesNotExist, Http404):
            return no_seat(request, game_id)
        except Refused as refusal:
            return show(request, game_id, refusal)
        return response or (HttpResponse(status=204) if from_script(request) else redirect("game", game_id))

    return login_required(page_or_post(view))


@Served(beats_a_deadline=True, together=plain_moves.make)
@at_table
def move(request: HttpRequest, table: Table) -> HttpResponse | None:
    user = logged_in(request)
    if "lay" in request.POST:
        return redirect(table.game.get_absolute_url() + begun_query(request.POST))
    turns.submit(table, user, *read_move(request.POST, table.seat_of(user).number or 0))
    return _back_to(request, table, "?moved") if user.auto_next else None


@at_table
def plan(request: HttpRequest, table: Table) -> HttpResponse | None:
    change_plan(table, logged_in(request), request.POST)
    return _back_to(request, table, "?plan") if "planning" in request.POST else None


def _back_to(request: HttpRequest, table: Table, query: str) -> HttpResponse | None:
    """Redirect a page without a script to the table, with a ``query`` that says what to show."""
    return None if from_script(request) else redirect(table.game.get_absolute_url() + query)


@Served(beats_a_deadline=True)
@at_table
def give_time(request: HttpRequest, table: Table) -> None:
    turns.give_time(table, logged_in(request), whole_number(request.POST.get("turn")))


@Served(beats_a_deadline=True)
@at_table
def pause(request: HttpRequest, table: Table) -> None:
    (pace.go_on if "undo" in request.POST else pace.pause)(table, logged_in(request))


@Served(beats_a_deadline=True)
@at_table
def change_pace(request: HttpRequest, table: Table) -> None:
    if request.POST.get("pace") not in ("slow", "live"):
        raise Refused(_("Choose a pace: slow or live."))
    pace.change(table, logged_in(request), slow=request.POST["pace"] == "slow")


@at_table
def stand_in(request: HttpRequest, table: Table) -> None:
    if "undo" in request.POST:
        stand_ins.take_back(table, logged_in(request))
    else:
        stand_ins.hand_over(table, logged_in(request), whole_number(request.POST.get("turn")))


@at_table
def orders(request: HttpRequest, table: Table) -> None:
    user = logged_in(request)
    if "also" in request.POST:
        turns.add_order(table, user, cleaned(OneMoreOrderForm(request.POST))["also"])
        messages.success(request, _("Done, for this game."))
        return
    chosen = None if "default" in request.POST else cleaned(GameOrdersForm(table.game, request.POST))["orders"]
    turns.set_orders(table, user, chosen)
    messages.success(request, _("Your standing orders for this game are saved. They apply from the next move."))


@at_table
def rematch(request: HttpRequest, table: Table) -> HttpResponse:
    return redirect(opening.rematch(table, logged_in(request), only_join="only_join" in request.POST))


@login_required
@require_safe
def next_game(request: HttpRequest) -> HttpResponse:
    """Lead to the most urgent turn, or from a turn left unplayed to the one after it, so that each is reached."""
    waiting = list(own_games.waiting_for(logged_in(request).pk).values_list("pk", flat=True))
    if (here := request.GET.get("after", "")) in waiting:
        place = waiting.index(here)
        waiting = waiting[place + 1 :] + waiting[:place]
    return redirect("game", waiting[0]) if waiting else redirect("my_games")


@at_table
def end_tips(request: HttpRequest, table: Table) -> None:
    changes.prefer(logged_in(request), wants_tips=False)
