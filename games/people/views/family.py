"""From the first page to a table whose link can be sent to the family."""

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from accounts.entry import guests as guest_accounts
from accounts.sessions import logged_in, viewer
from accounts.views import page_or_post
from games.forms.seating import FamilyForm
from games.forms.terms import DAY
from games.services.players import changes
from games.services.refusals import Refused
from games.services.seating import opening
from games.views.common import opens_a_table

from .guests import let_in_alone


@page_or_post
def play_with_family(request: HttpRequest) -> HttpResponseBase:
    user, posted = viewer(request), request.method == "POST"
    if user is None and not guest_accounts.welcome(by_link=False):
        return redirect_to_login(request.path, "account_signup")
    form, status = FamilyForm(user, request.POST if posted else None), 422 if posted else 200
    if form.is_valid():
        name = form.cleaned_data.get("name", "")
        try:
            let_in_alone(request, name, form.cleaned_data["time_zone"])
            if user and name:
                changes.prefer(user, shown_name=name)
            return _open(request, seats=form.cleaned_data["seats"])
        except Refused as refusal:
            form.add_error(None, str(refusal))
            status = refusal.status
    return render(request, "games/family.html", {"form": form}, status=status)


@opens_a_table
def _open(request: HttpRequest, seats: int) -> HttpResponse:
    return redirect(opening.open_table(logged_in(request), seats, DAY))
