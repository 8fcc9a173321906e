"""A club under its row lock, which every change to it or to its members takes."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from games.models import Club
from games.services.live import pushes


@contextmanager
def locked_club(club_id: str) -> Iterator[Club]:
    """One transaction, at whose end the club is saved and its open pages are told."""
    with transaction.atomic():
        club = Club.held(club_id)
        yield club
        club.save()
        pushes.club_changed(club.pk)
