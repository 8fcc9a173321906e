"""Guests: arriving, replacing their link, and being forgotten."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef

from accounts.entry import guests
from accounts.models import User
from games.models import Seat
from games.notify import destinations
from games.services.play.lock import locked
from games.services.players import own_games
from games.services.seating import names, waiting_room

from . import claims, deletion

FORGOTTEN_AFTER = timedelta(days=90)
_FORGOTTEN_AT_ONCE = 100


def arrive_alone(handle: str, name: str, time_zone: str) -> User:
    with suppress(IntegrityError), transaction.atomic():  # a second tap finds the first one's guest
        guests.create(handle, name, time_zone)
    return User.objects.get(username=handle)


def seat_new_guest(game_id: str, handle: str, name: str, time_zone: str) -> User:
    """Make a guest and seat them. If there is no seat for them, no guest is made."""
    with locked(game_id) as table:
        if first_tap := User.objects.filter(username=handle).first():
            return first_tap
        waiting_room.need_free_seat(table.game, table.seats)
        names.need_unused(table.seats, name)
        guest = guests.create(handle, name, time_zone)
        waiting_room.sit(table, guest)
        return guest


def replace_link(guest: User) -> int:
    """End the guest's personal link, other logins, devices and webhooks. Returns how many devices and webhooks."""
    guests.replace_own_link(guest)
    claims.take_all_back(guest)
    return destinations.remove_all(guest)


def forget_the_long_gone(now: datetime) -> None:
    running = Seat.objects.filter(user=OuterRef("pk"), game__status__in=own_games.ACTIVE)
    gone = User.objects.filter(~Exists(running), is_guest=True, last_seen__lt=now - FORGOTTEN_AFTER)
    for guest in gone[:_FORGOTTEN_AT_ONCE]:
        deletion.delete_account(guest)
