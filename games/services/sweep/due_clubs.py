"""The sweep's visit to clubs that are due a deal or a champion. As with games, a second visit finds nothing to do."""

import logging
from datetime import datetime, timedelta

from django.db import InterfaceError, OperationalError
from django.db.models import Q
from django.utils import timezone

from accounts import outbox
from games.models import Club
from games.services.clubs import dealing, standings
from games.services.clubs.lock import locked_club

logger = logging.getLogger(__name__)

_BATCH = 50
_AFTER_A_FAULT = timedelta(minutes=10)


def visit(now: datetime) -> None:
    due = Club.objects.filter(Q(deal_at__lte=now) | Q(month_ends_at__lte=now))
    # A month ends for many clubs at once, and games must not wait for them all.
    for club_id in outbox.one_shift(due.values_list("pk", flat=True)[:_BATCH]):
        try:
            _attend(club_id, now)
        except (OperationalError, InterfaceError):
            raise
        except Exception:
            logger.exception("club %s could not be swept", club_id)
            for field in ("deal_at", "month_ends_at"):
                late = Club.objects.filter(pk=club_id, **{f"{field}__lte": now})
                late.update(**{field: timezone.now() + _AFTER_A_FAULT})


def _attend(club_id: str, now: datetime) -> None:
    with locked_club(club_id) as club:
        if club.month_ends_at and club.month_ends_at <= now:
            standings.turn_month(club)
        if club.deal_at and club.deal_at <= now:
            dealing.deal_when_due(club)
