"""News for a club's own channel: storing it, and sending what still matters."""

from datetime import timedelta
from functools import partial
from typing import Any

from django.utils import timezone

from accounts import outbox
from accounts.localize import reading_as
from accounts.models import User
from accounts.presence import is_online
from games.models import Announcement, Destination, Game

from . import deliveries
from .wording import brief, for_clubs

Kind = Announcement.Kind

# Somebody who is on the site has this long to move before the whole club hears of their turn.
GRACE = timedelta(minutes=1)


def add(club_id: str, kind: Kind, **news: Any) -> None:
    if webhook := Destination.objects.filter(club=club_id).values_list("pk", flat=True).first():
        Announcement.objects.create(destination_id=webhook, kind=kind, **news)


def turn_began(game: Game, user: User) -> None:
    """The turns of a live game would flood the channel."""
    if game.club_id and game.slow:
        due_at = timezone.now() + (GRACE if is_online(user) else timedelta())
        add(game.club_id, Kind.TURN, game=game, turn_number=game.turn_number, due_at=due_at)


def sweep(send: deliveries.Send) -> None:
    deliveries.work_through(Announcement.objects.all(), Destination.Way.WEBHOOK, partial(_attend, send))


def _attend(send: deliveries.Send, pk: int) -> None:
    row = Announcement.objects.filter(pk=pk)
    news = row.select_related("destination__club__owner", "game__on_turn").first()
    club = news.destination.club if news else None
    if not (news and club and club.owner.is_active and _matters(news)):
        row.update(due_at=None)
        return
    with reading_as(club.owner), timezone.override(club.zone):
        message = for_clubs.write(club, news)
    deliveries.record(news, send(news.destination, message), f"club {club.pk}")


def _matters(news: Announcement) -> bool:
    game = news.game
    if game and news.kind == Kind.TURN:
        mover = game.on_turn if game.turn_number == news.turn_number else None
        return mover is not None and not game.stand_in_moves_at(mover)
    return timezone.now() - news.created_at < (brief.TEST_LASTS if news.kind == Kind.TEST else outbox.STALE)
