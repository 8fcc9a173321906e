"""The settings page, and a person's own data."""

from copy import copy
from typing import Any

from allauth.decorators import rate_limit
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.forms import DisplayForm, MailForm
from accounts.links import next_page
from accounts.localize import reading_as
from accounts.sessions import member
from accounts.views import page_or_post
from games.forms.names import NameForm
from games.forms.preferences import AwayForm, OrdersForm, SleepForm, as_shown, changed_fields
from games.services import heavy
from games.services.people import deletion, export, preferences

from .common import page_of, reach_of

_MANY_GAMES = 200
_SECTIONS: dict[str, Any] = {
    "name": NameForm,
    "display": DisplayForm,
    "orders": OrdersForm,
    "sleep": SleepForm,
    "away": AwayForm,
    "mail": MailForm,
}


def _sent_sections(posted: QueryDict, stored: dict[str, Any]) -> dict[str, QueryDict]:
    """The page is one form, so that no button drops what was typed beside another.

    It also says what each field held when it was drawn. Only those that differ are taken, so that an old tab cannot
    undo a newer one. A script sends one whole section instead.
    """
    sent = {}
    for name, form in stored.items():
        data, changed = posted, []
        if (shown := posted.get(f"was_{name}")) is not None:
            data, changed = as_shown(form), changed_fields(form, posted, QueryDict(shown))
            for field in ("section", *changed):
                data.setlist(field, posted.getlist(field))
        if changed or posted.get("section") == name:
            sent[name] = data
    return sent


@login_required
@page_or_post
def settings(request: HttpRequest) -> HttpResponse:
    user = member(request)
    stored = {name: kind(instance=user) for name, kind in _SECTIONS.items() if name != "mail" or not user.is_guest}
    sent = _sent_sections(request.POST, stored)
    # A form writes into its instance even when it is refused, so the submitted ones get a copy.
    edited = copy(user)
    forms = stored | {name: _SECTIONS[name](data, instance=edited) for name, data in sent.items()}
    if sent and all(forms[name].is_valid() for name in sent):
        preferences.change(user, **{field: value for name in sent for field, value in forms[name].chosen().items()})
        with reading_as(user):
            messages.success(request, _("Saved."))
        return redirect("settings")
    blocks = page_of(request, user.blocks.select_related("blocked").order_by("-pk"))
    status = 422 if request.method == "POST" else 200
    shown = [(name, as_shown(form).urlencode()) for name, form in stored.items()]
    context = {"forms": forms, "blocks": blocks, "shown": shown, "reach": reach_of(request)}
    return render(request, "people/settings.html", context, status=status)


@login_required
@page_or_post
def come_back(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        preferences.change(member(request), away_until=None)
        messages.success(request, _("Welcome back. Your turns are yours again."))
    return redirect(next_page(request) or "my_games")


@login_required
@require_safe
@rate_limit(action="export", limit_get=True)  # type: ignore[untyped-decorator]
def my_data(request: HttpRequest) -> HttpResponse:
    user = member(request)
    headers = {"Content-Disposition": 'attachment; filename="unosite-my-data.json"'}
    with heavy.in_turn(user.seats.count() > _MANY_GAMES):
        return HttpResponse(export.as_json(user), "application/json", headers=headers)


@login_required
@page_or_post
@rate_limit(action="delete_account")  # type: ignore[untyped-decorator]
def delete_account(request: HttpRequest) -> HttpResponse:
    user, posted = member(request), request.method == "POST"
    if posted and (user.is_guest or user.check_password(request.POST.get("password", ""))):
        deletion.delete_account(user)
        auth.logout(request)
        messages.success(request, _("Your account has been deleted."))
        return redirect("home")
    return render(request, "people/delete.html", {"wrong_password": posted}, status=422 if posted else 200)
