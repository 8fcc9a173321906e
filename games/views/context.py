"""What every page's frame needs."""

from functools import cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest

from accounts.links import way_back
from accounts.once import once_field
from games import hooks
from games.display import sharing
from games.services.players import own_games
from games.services.seating import lobby

from .common import from_script


def site(request: HttpRequest) -> dict[str, Any]:
    user = getattr(request, "user", None)

    @cache
    def waiting() -> int:
        return own_games.count_waiting(user.pk) if user and user.is_authenticated else 0

    @cache
    def plain_preview() -> sharing.Preview | None:
        if user and user.is_authenticated:  # which a chat app never is
            return None
        # For a private link it reads the login page, whose `next` is that link.
        return sharing.plain(request.GET.get("next") or request.path)

    return {
        "preview": plain_preview,  # unless the view has its own
        "own_address": lambda: settings.UNO_SITE_URL + request.get_full_path(),
        "waiting": waiting,
        # A page fetching itself again must not use up a message meant for the next page.
        "from_script": from_script(request),
        "way_back": lambda: way_back(request),
        "once": once_field,
        "has_lobby": cache(lobby.has_games),
        "has_guests": settings.UNO_GUESTS,
        "has_mail_server": settings.UNO_HAS_MAIL_SERVER,
        **hooks.merged(hooks.every_page(request)),
    }
