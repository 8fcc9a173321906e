"""How a service says no. The message is for the person who asked, in their language."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone


class Refused(Exception):
    status = 422


class Stale(Refused):
    """The table has changed since the person saw it."""

    status = 409


class TooFast(Refused):
    status = 429


def limit_rate(made: QuerySet[Any], most: int, span: timedelta, message: str) -> None:
    """Refuse one more of these rows if ``most`` were created in the last ``span``."""
    if settings.UNO_RATE_LIMITS and made.filter(created_at__gt=timezone.now() - span).count() >= most:
        raise TooFast(message % {"most": most})
