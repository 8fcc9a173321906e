"""Pages and mail speak their reader's language and show their reader's time."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from zoneinfo import available_timezones

from django.conf import settings
from django.utils import timezone, translation

from .models import User


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


@contextmanager
def reading_as(user: User | None, language: str | None = None) -> Iterator[None]:
    """``language`` serves visitors and people who have not chosen one."""
    language = (user and user.language) or language or settings.LANGUAGE_CODE
    with translation.override(language), timezone.override(user.zone if user else None):
        yield
