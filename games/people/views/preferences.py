"""The settings pages, and a person's own data."""

from copy import copy
from typing import Any
from urllib.parse import urlencode

from allauth.decorators import rate_limit
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.forms import DisplayForm, MailForm, SharingForm
from accounts.links import next_page
from accounts.localize import reading_as
from accounts.models import User
from accounts.sessions import logged_in
from accounts.views import page_or_post
from games.forms.orders import OrdersForm
from games.notify.views.destinations import reach_of
from games.people import deletion, export
from games.people.forms import AwayForm, NameForm, SleepForm, as_shown, differ, with_edits
from games.services import heavy
from games.services.players import changes
from games.views.common import page_of
from games.views.serving import HEAVY, Served

_MANY_GAMES = 200
SECTIONS: dict[str, Any] = {
    "name": NameForm,
    "display": DisplayForm,
    "orders": OrdersForm,
    "sleep": SleepForm,
    "away": AwayForm,
    "mail": MailForm,
    "sharing": SharingForm,
}


def _form_for(name: str, user: User, data: QueryDict | None = None) -> Any:
    if name in ("mail", "sharing") and user.is_guest:
        raise Http404
    # A form writes into its instance even when it is refused, so a submitted one gets a copy.
    return SECTIONS[name](data, instance=user if data is None else copy(user))


def _sent(posted: QueryDict, stored: Any) -> QueryDict:
    """What to save. A page says in `was` what it held when it was drawn; a script sends the whole section instead."""
    shown = posted.get("was")
    return posted if shown is None else with_edits(stored, QueryDict(shown), posted)


@login_required
@require_safe
def settings(request: HttpRequest) -> HttpResponse:
    return render(request, "people/settings/index.html", {"reach": reach_of(request)})


@login_required
@page_or_post
def section(request: HttpRequest, section: str) -> HttpResponse:
    user = logged_in(request)
    form = stored = _form_for(section, user)
    if request.method == "POST":
        form = _form_for(section, user, _sent(request.POST, stored))
        if stale := differ(stored, form.data, request.POST):
            messages.error(request, _("Some of this changed after you opened the page. Please check it."))
        if form.is_valid():
            changes.prefer(user, **form.chosen())
            if stale:
                query = f"?{urlencode({'next': then})}" if (then := next_page(request)) else ""
                return redirect(reverse("settings_section", args=[section]) + query)
            with reading_as(user):
                messages.success(request, _("Saved."))
            return redirect(next_page(request) or "settings")
    context = {"form": form, "section": section, "was": as_shown(stored).urlencode(), "next": next_page(request)}
    return render(request, f"people/settings/{section}.html", context, status=422 if form.is_bound else 200)


@login_required
@require_safe
def blocked(request: HttpRequest) -> HttpResponse:
    blocks = page_of(request, logged_in(request).blocks.select_related("blocked").order_by("-pk"))
    return render(request, "people/settings/blocked.html", {"blocks": blocks})


@login_required
@page_or_post
def come_back(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        changes.prefer(logged_in(request), away_until=None)
        messages.success(request, _("Welcome back. Your turns are yours again."))
    return redirect(next_page(request) or "my_games")


@Served(HEAVY)
@login_required
@require_safe
@rate_limit(action="export", limit_get=True)  # type: ignore[untyped-decorator]
def my_data(request: HttpRequest) -> HttpResponse:
    user = logged_in(request)
    headers = {"Content-Disposition": 'attachment; filename="unosite-my-data.json"'}
    with heavy.in_turn(user.seats.count() > _MANY_GAMES):
        return HttpResponse(export.as_json(user), "application/json", headers=headers)


@login_required
@page_or_post
@rate_limit(action="delete_account")  # type: ignore[untyped-decorator]
def delete_account(request: HttpRequest) -> HttpResponse:
    user, posted = logged_in(request), request.method == "POST"
    if posted and (user.is_guest or user.check_password(request.POST.get("password", ""))):
        deletion.delete_account(user)
        auth.logout(request)
        messages.success(request, _("Your account has been deleted."))
        return redirect("home")
    return render(request, "people/delete.html", {"wrong_password": posted}, status=422 if posted else 200)
