"""Handing one mail to the mail server, and what follows when it will not take it."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from email.header import Header
from typing import Any, TypeVar
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.utils import timezone
from django.utils.crypto import salted_hmac

from .models import User

logger = logging.getLogger(__name__)

# How long a sender may hold a mail before another may try: longer than a whole slow SMTP conversation.
LEASE = timedelta(minutes=2)
STALE = timedelta(days=3)
_SHIFT = timedelta(seconds=2)

T = TypeVar("T")


class _Message(EmailMultiAlternatives):
    def message(self, **options: Any) -> Any:
        # Folded at the usual 78 columns, a List-Unsubscribe header is ignored by some mail programs.
        message = super().message(**options)
        message.policy = message.policy.clone(max_line_length=998)
        return message


def _as_header(subject: str) -> str:
    line = " ".join(subject.split())
    # A mail program would decode a name that looks like an encoded word, unless that is itself encoded.
    return Header(line, "utf-8").encode(maxlinelen=900) if "=?" in line else line


def one_shift(due: Iterable[T]) -> Iterator[T]:
    """Leaves the rest to the next sweep, so that a slow mail server cannot keep a process from stopping."""
    ends = timezone.now() + _SHIFT
    for each in due:
        yield each
        if timezone.now() > ends:
            return


def retry_at(attempts: int) -> datetime:
    """After 10 seconds, then twice as long each time, up to an hour."""
    return timezone.now() + timedelta(seconds=min(10 * 2 ** min(attempts - 1, 10), 3600))


def deliver(
    user: User, address: str, key: str, subject: str, text: str, html: str, headers: Mapping[str, str] | None = None
) -> str:
    """Send, and return the error if that fails. The same ``key`` gives the same Message-ID."""
    digest = salted_hmac("message-id", key, algorithm="sha256").hexdigest()[:24]
    own_headers = {
        "Message-ID": f"<{digest}@{urlsplit(settings.UNO_SITE_URL).hostname}>",
        "Auto-Submitted": "auto-generated",
        **(headers or {}),
    }
    message = _Message(_as_header(subject), text, to=[address], headers=own_headers)
    message.attach_alternative(html, "text/html")
    problem = ""
    try:
        message.send()
    except (OSError, ValueError) as error:  # SMTP errors are OSErrors; a ValueError is an address it cannot write
        problem = f"{type(error).__name__}: {error}"[:200]
        logger.warning("mail to user %s failed: %s", user.pk, problem)
    else:
        logger.info("mailed user %s, Message-ID %s", user.pk, own_headers["Message-ID"])
    if address == user.email and user.mail_failing != bool(problem):
        User.objects.filter(pk=user.pk).update(mail_failing=bool(problem))
    return problem
