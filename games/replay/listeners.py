"""What the replay hears of, and what it adds to a table."""

from datetime import datetime, timedelta

from django.http import HttpRequest

from accounts.models import User
from accounts.sessions import viewer
from games import hooks
from games.models import Seat
from games.snapshot import Snapshot

from . import hints, lessons, try_outs
from .models import Upload

UPLOADS_KEPT_FOR = timedelta(days=7)

hooks.fill(
    table_scripts="replay/hint_script.html", table_alerts="replay/hint.html", table_lessons="replay/at_table.html"
)


@hooks.tidy.listen
def _forget_old_uploads(now: datetime) -> None:
    Upload.objects.filter(created_at__lt=now - UPLOADS_KEPT_FOR).delete()


@hooks.person_merged.listen
def _hand_over_uploads(guest: User, account: User) -> None:
    guest.uploads.update(user=account)


@hooks.person_erased.listen
def _erase_uploads(user: User) -> None:
    user.uploads.all().delete()


@hooks.person_exported.listen
def _list_uploads(user: User) -> hooks.Facts:
    return {"uploads": list(user.uploads.values("id", "created_at"))}


@hooks.table_page.listen
def _at_a_table(request: HttpRequest, snapshot: Snapshot, _seat: Seat | None) -> hooks.Facts:
    return {
        "point": lessons.turning_point(snapshot),
        "tried_from": snapshot.tried_from,
        "original_id": try_outs.original_to_show(viewer(request), snapshot.original_id),
        "hint": hints.hint(snapshot, viewer(request)) if "hint" in request.GET else "",
    }
