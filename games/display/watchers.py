"""A table as people without a seat see it. They all see the same, so it is drawn once for all of them."""

import secrets
import time
from functools import lru_cache
from typing import NamedTuple, Self

from django.conf import settings
from django.utils import timezone, translation
from django.utils.html import escape

from accounts.models import User
from games.snapshot import Snapshot

from . import table

_TOKEN_GOES_HERE = secrets.token_hex(16)


class Watcher(NamedTuple):
    """All that a drawing knows of its reader."""

    language: str
    zone: str
    by_link: bool = False

    @classmethod
    def of(cls, user: User | None, language: str, by_link: bool) -> Self:
        return cls((user and user.language) or language, user.time_zone if user else settings.TIME_ZONE, by_link)


class Drawing(NamedTuple):
    html: str
    stamp: str


def render(as_text: str, watcher: Watcher, csrf_token: str, elsewhere: int) -> Drawing:
    """Draw the table for a watcher, or reuse the drawing. ``as_text`` is `Snapshot.dumps()`, which an update has."""
    # Who is online, and the words for a time, age even while the table stands still.
    drawn, stamp = _drawn(as_text, watcher, elsewhere, int(time.time()))
    return Drawing(escape(csrf_token).join(drawn) if len(drawn) > 1 else drawn[0], stamp)


@lru_cache(256)
def _drawn(as_text: str, watcher: Watcher, elsewhere: int, second: int) -> tuple[list[str], str]:
    """The drawing, cut where its forms need the reader's token, and its stamp."""
    snapshot = Snapshot.loads(as_text)
    with translation.override(watcher.language), timezone.override(watcher.zone):
        html = table.render(snapshot, None, _TOKEN_GOES_HERE, elsewhere, by_link=watcher.by_link)
    return html.split(_TOKEN_GOES_HERE), snapshot.stamp
