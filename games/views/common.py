"""What several views need: paging, and the ways in and out of an action."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django import forms
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import register_converter, resolve, reverse
from django.urls.converters import StringConverter
from django.utils.html import format_html
from django.utils.translation import gettext as _

from accounts.links import way_back
from accounts.once import View, once
from games.forms.moves import whole_number
from games.models import Game
from games.services.players.own_games import ACTIVE
from games.services.refusals import NeedsAccount, Refused

PAGE_SIZE = 20
_MAX_PAGE = 100_000


class Page(NamedTuple):
    items: list[Any]
    offset: int
    previous: str  # query strings; empty where there is no such page
    next: str

    def shown_as(self, row: Callable[[Any], Any]) -> "Page":
        return self._replace(items=[row(item) for item in self.items])


def page_of(
    request: HttpRequest, rows: QuerySet[Any] | Sequence[Any], name: str = "page", size: int = PAGE_SIZE
) -> Page:
    """The page of rows that the request asks for. It fetches one row too many instead of counting them all."""
    number = min(whole_number(request.GET.get(name)) or 1, _MAX_PAGE)
    offset = (number - 1) * size
    items = list(rows[offset : offset + size + 1])

    def link(to: int) -> str:
        query = request.GET.copy()
        query[name] = str(to)
        return f"?{query.urlencode()}"

    return Page(
        items=items[:size],
        offset=offset,
        previous=link(number - 1) if number > 1 else "",
        next=link(number + 1) if len(items) > size else "",
    )


def from_script(request: HttpRequest) -> bool:
    return "HTTP_X_LIVE" in request.META


def cleaned(form: forms.Form) -> dict[str, Any]:
    """The form's cleaned data. Its errors are raised as a refusal, to be shown like any other at a table."""
    if not form.is_valid():
        raise Refused(" ".join(str(error) for errors in form.errors.values() for error in errors))
    return form.cleaned_data


def not_yours(request: HttpRequest) -> HttpResponse:
    """Answer with a 404, or lead a visitor to log in: the same for a private game as for none at all."""
    if request.user.is_authenticated:
        raise Http404
    return redirect_to_login(request.get_full_path())


def to_sign_up(request: HttpRequest, refusal: NeedsAccount, afterwards: str) -> HttpResponse:
    """Lead a guest to sign up, saying why, and from there to ``afterwards``."""
    messages.info(request, str(refusal))
    return redirect_to_login(afterwards, "account_signup")


def opens_a_table(view: View) -> View:
    """Mark a view `@once` for as long as the table that it led to is neither cancelled nor finished."""

    def has_ended(location: str) -> bool:
        game_id = resolve(urlsplit(location).path).kwargs.get("game_id")
        return Game.objects.filter(pk=game_id).exclude(status__in=ACTIVE).exists()

    return once(view, has_ended)


def say_who_is_here(request: HttpRequest, name: str) -> None:
    """Tell whoever opened a link whose place it led to: on a shared device, it may not be theirs."""
    words = _("You are here as %(name)s.") % {"name": name}
    switch = reverse("switch") + way_back(request)
    messages.info(request, format_html('{} <a id="not-you" href="{}">{}</a>', words, switch, _("Not you?")))


def register_pattern(name: str, regex: str) -> None:
    """Let an address say `<name:…>` for a part that matches `regex`."""
    register_converter(type(name, (StringConverter,), {"regex": regex}), name)


register_pattern("id", "[a-z0-9]{12}")
