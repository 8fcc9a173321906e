"""The cover of a shared device, which lists its people."""

from typing import Any, NamedTuple

from allauth.account.adapter import get_adapter
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.entry import sharers
from accounts.entry.guests import personal_link
from accounts.links import next_page
from accounts.middleware import Handler
from accounts.models import User
from accounts.sessions import viewer
from accounts.views import page_or_post
from games.forms.moves import whole_number
from games.people import switching
from games.services.players import changes
from games.services.refusals import Refused, Stale, TooFast
from games.services.seating.names import numbered


class Choice(NamedTuple):
    user: User
    name: str
    on_turn: bool


def choices(request: HttpRequest) -> list[Choice]:
    """The people on this device, as the table at `next` knows them."""
    if not (people := switching.people(request)):
        return []
    game = switching.game_at(next_page(request))
    names = {seat.user: str(seat) for seat in game.seats_with_people()} if game else {}
    on_turn = game.on_turn_id if game else None
    listed: list[Choice] = []
    for one in people:
        name = numbered([other.name for other in listed], names.get(one) or one.known_as)
        listed.append(Choice(one, name, one.pk == on_turn))
    return listed


@never_cache
@page_or_post
def switch(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _page(request)
    try:
        return _act(request)
    except Refused as refusal:
        return _page(request, refusal.status, refusal=refusal)


def _act(request: HttpRequest) -> HttpResponse:
    if "who" in request.POST:
        if (person := _chosen(request, request.POST["who"])) is None:
            raise Stale(_("That person is no longer on this device."))
        return _open_hand(request, person)
    if "remove" in request.POST:
        if person := _chosen(request, request.POST["remove"]):
            switching.take_off(request, person)
        return _to_the_cover(request)
    switching.cover(request)
    if "new" in request.POST or not switching.people(request):
        return redirect(switching.way_in(request, next_page(request)))
    return _to_the_cover(request)


def _chosen(request: HttpRequest, number: str | None) -> User | None:
    return next((one for one in switching.people(request) if one.pk == whole_number(number)), None)


def _open_hand(request: HttpRequest, person: User) -> HttpResponse:
    # Also if they are still logged in, as after Back: this page looks like a lock, so it must be one.
    if not person.opens_with_a_tap:
        switching.cover(request)
        if "password" not in request.POST:
            return _to_the_cover(request, who=person.pk)
        try:
            person = _prove(request, person)
        except Refused as refusal:
            return _page(request, refusal.status, asked=person, wrong=refusal)
        if "freely" in request.POST:
            changes.prefer(person, switches_freely=True)
    if person != viewer(request):
        switching.switch_to(request, person)
    return redirect(switching.page_for(person, next_page(request)))


def _prove(request: HttpRequest, person: User) -> User:
    """Check the password as a login does, so that both share one count of wrong ones."""
    try:
        proved = get_adapter().authenticate(request, username=person.username, password=request.POST["password"])
    except ValidationError as limit:
        raise TooFast(limit.messages[0]) from None
    if not isinstance(proved, User) or proved != person:
        raise Refused(_("That is not your password."))
    return proved


def _to_the_cover(request: HttpRequest, **query: Any) -> HttpResponse:
    if page := next_page(request):
        query["next"] = page
    return redirect(reverse("switch", query=query))


def _page(request: HttpRequest, status: int = 200, **given: Any) -> HttpResponse:
    context = {
        "next": next_page(request),
        "asked": _chosen(request, request.GET.get("who")),
        "leaving": _chosen(request, request.GET.get("remove")),
        "full": len(switching.people(request)) >= sharers.MOST,
        "most": sharers.MOST,
        **given,
    }
    if (leaving := context["leaving"]) and leaving.is_guest:
        context["link"] = personal_link(leaving)
    page = "password" if context["asked"] else "remove" if context["leaving"] else "cover"
    return render(request, f"people/sharing/{page}.html", context, status=status)


def unstored_hands(get_response: Handler) -> Handler:
    """Keep pages that show somebody's cards out of the browser's cache, where Back would find them after a switch."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response, route = get_response(request), request.resolver_match
        if route and "game_id" in route.kwargs and not (route.url_name or "").startswith("replay") and viewer(request):
            response.headers.setdefault("Cache-Control", "private, no-store")
        return response

    return middleware
