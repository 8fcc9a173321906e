"""The link to watch a private table, and the page that it opens."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.sessions import logged_in, viewer
from games.display import sharing, table as table_display, watchers
from games.models import Game
from games.services.play.lock import Table
from games.services.seating import watch_links
from games.snapshot import Snapshot

from .playing import at_table


@at_table
def link(request: HttpRequest, table: Table) -> None:
    act = watch_links.end if "undo" in request.POST else watch_links.make
    act(table, logged_in(request))


@never_cache
@require_safe
def watch(request: HttpRequest, token: str) -> HttpResponse:
    game = Game.objects.filter(watch_token=token).select_related("host").first()
    if game is None or (snapshot := Snapshot.load(game.pk)) is None:
        return render(request, "table/night/watch_ended.html", status=404)
    watcher = watchers.Watcher.of(viewer(request), get_language() or settings.LANGUAGE_CODE, by_link=True)
    context = {
        "table": SafeString(watchers.render(snapshot.dumps(), watcher, csrf_token="", elsewhere=0).html),
        "preview": sharing.watch_preview(game.host.language),
        **table_display.about(snapshot),
    }
    response = render(request, "table/night/watch.html", context)
    response.headers["X-Robots-Tag"] = "noindex"
    return response
