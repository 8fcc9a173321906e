"""The settings page, and a person's own data."""

from copy import copy
from typing import Any

from allauth.decorators import rate_limit
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.forms import DisplayForm, MailForm
from accounts.reading import is_our_path, member, reading_as
from accounts.views import page_or_post
from games.forms.play import AwayForm, OrdersForm, SleepForm
from games.services import notices, people, privacy

from .common import page_of

_SECTIONS: dict[str, Any] = {
    "display": DisplayForm,
    "orders": OrdersForm,
    "sleep": SleepForm,
    "away": AwayForm,
    "mail": MailForm,
}


@login_required
@page_or_post
def settings(request: HttpRequest) -> HttpResponse:
    user, section = member(request), request.POST.get("section", "")
    # A form writes into its instance even when it is refused, so the submitted one gets a copy.
    edited = copy(user)
    forms = {
        name: kind(request.POST, instance=edited) if name == section else kind(instance=user)
        for name, kind in _SECTIONS.items()
    }
    if section in forms and forms[section].is_valid():
        forms[section].save()
        if section == "away":
            people.away_changed(edited)
        elif section != "orders":
            notices.reconsider(edited)
        with reading_as(edited):
            messages.success(request, _("Saved."))
        return redirect("settings")
    blocks = page_of(request, user.blocks.select_related("blocked").order_by("-pk"))
    status = 422 if request.method == "POST" else 200
    return render(request, "people/settings.html", {"forms": forms, "blocks": blocks}, status=status)


@login_required
@page_or_post
def come_back(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        user = member(request)
        user.away_until = None
        user.save(update_fields=["away_until"])
        people.away_changed(user)
        messages.success(request, _("Welcome back. Your turns are yours again."))
    target = request.POST.get("next", "")
    return redirect(target if is_our_path(target) else "my_games")


@login_required
@require_safe
@rate_limit(action="export", limit_get=True)  # type: ignore[untyped-decorator]
def export(request: HttpRequest) -> HttpResponse:
    return JsonResponse(
        privacy.export(member(request)),
        json_dumps_params={"ensure_ascii": False, "indent": 1},
        headers={"Content-Disposition": 'attachment; filename="unosite-my-data.json"'},
    )


@login_required
@page_or_post
@rate_limit(action="delete_account")  # type: ignore[untyped-decorator]
def delete_account(request: HttpRequest) -> HttpResponse:
    user, posted = member(request), request.method == "POST"
    if posted and user.check_password(request.POST.get("password", "")):
        privacy.delete_account(user)
        auth.logout(request)
        messages.success(request, _("Your account has been deleted."))
        return redirect("home")
    return render(request, "people/delete.html", {"wrong_password": posted}, status=422 if posted else 200)
