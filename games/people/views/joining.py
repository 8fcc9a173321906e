"""A table's link, which also seats a visitor as a guest, and lets a lost one ask."""

from functools import partial

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from accounts.entry.adapter import admit
from accounts.sessions import viewer
from accounts.views import page_or_post
from games.display.lists import with_seats
from games.models import Game, Status
from games.people import guests, places
from games.people.views import claims as claim_views
from games.people.views.guests import answer_visitor
from games.views.invitations import offer_seat, page, takes_guests


@page_or_post
def join(request: HttpRequest, token: str) -> HttpResponse:
    game = get_object_or_404(with_seats(Game.objects.all()), token=token)
    if "lost" in request.POST:
        return claim_views.ask(request, places.latest_of(game), partial(page, request, game.pk))
    if viewer(request):
        return offer_seat(request, game)
    enrol = guests.seat_new_guest if takes_guests(game) else None
    response = answer_visitor(request, game, enrol, partial(page, request, game.pk))
    if settings.UNO_SIGNUP == "invite" and game.status == Status.WAITING:
        admit(response)
    return response
