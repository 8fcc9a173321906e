"""Handing one mail to the mail server, and what follows when it will not take it.

Only exception types and reply codes count. Where they cannot tell, the mail waits and the player is not blamed.
"""

import logging
import re
import ssl
from datetime import datetime, timedelta
from email.header import Header
from enum import Enum
from typing import Any

from aiosmtplib import SMTPConnectError, SMTPException, SMTPRecipientRefused, SMTPResponseException
from django.core.mail import EmailMultiAlternatives
from django.core.mail.message import sanitize_address
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.models import User

from . import outbox
from .server import own_name

logger = logging.getLogger(__name__)

# A quota or a wrong login is not over in seconds, and more tries may count against the site.
_AFTER_SITE_REFUSED = timedelta(minutes=30)
# RFC 3463's codes. Other codes about addresses, such as 5.1.8, are about the sender's.
_NO_SUCH_MAILBOX = ("5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1")
_MAILBOX_BUSY = ("4.1.1", "4.1.2", "4.2.1", "4.2.2", "5.2.2")
# RFC 2034 puts such a code first in the reply's text.
_STATUS = re.compile(r"\d+(?:\.\d+)+")


class Trouble(Enum):
    NO_SUCH_MAILBOX = "the address cannot get mail"
    MAILBOX_BUSY = "the address cannot get mail just now"
    SITE_REFUSED = "the mail server refuses this site, as for its quota or its login, or gives no code for why"
    BAD_SETUP = "check the mail server's certificate, EMAIL_URL and UNO_MAIL_FROM"
    SERVER_DOWN = "the mail server is down or busy"

    @property
    def with_the_address(self) -> bool:
        return self in (Trouble.NO_SUCH_MAILBOX, Trouble.MAILBOX_BUSY)

    @property
    def needs_the_operator(self) -> bool:
        return self in (Trouble.SITE_REFUSED, Trouble.BAD_SETUP)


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


def deliver(
    user: User, address: str, key: str, attempt: int, subject: str, text: str, html: str, **headers: str
) -> outbox.Result:
    """Hand one mail to the mail server. The same ``key`` gives the same Message-ID."""
    digest = salted_hmac("message-id", key, algorithm="sha256").hexdigest()[:24]
    headers |= {"Message-ID": f"<{digest}@{own_name()}>", "Auto-Submitted": "auto-generated"}
    message = _Message(_as_header(f"UNO: {subject}"), text, to=[address], headers=headers)
    message.attach_alternative(html, "text/html")
    try:
        message.send()
    except (SMTPException, OSError, ValueError) as error:
        trouble = trouble_in(error) if _can_be_written(address) else Trouble.NO_SUCH_MAILBOX
        why = f"{type(error.__cause__ or error).__name__}: {error}"[:200]
        level = logging.ERROR if trouble.needs_the_operator else logging.WARNING
        logger.log(level, "mail to user %s failed: %s (%s)", user.pk, why, trouble.value)
        if trouble.with_the_address:
            _note_address(user, address, failing=True)
        return outbox.Result(error=why, again_at=_retry_at(trouble, attempt))
    logger.info("mailed user %s, Message-ID %s", user.pk, headers["Message-ID"])
    _note_address(user, address, failing=False)
    return outbox.SENT


def _retry_at(trouble: Trouble, attempt: int) -> datetime | None:
    if trouble is Trouble.NO_SUCH_MAILBOX:
        return None
    return timezone.now() + _AFTER_SITE_REFUSED if trouble is Trouble.SITE_REFUSED else outbox.retry_at(attempt)


def _can_be_written(address: str) -> bool:
    try:
        sanitize_address(address, "utf-8")
    except ValueError:
        return False
    return True


def _note_address(user: User, address: str, failing: bool) -> None:
    # They may have moved to another address while this mail was on its way.
    if user.mail_failing != failing:
        User.objects.filter(pk=user.pk, email=address).update(mail_failing=failing)


def trouble_in(error: Exception) -> Trouble:
    match error:
        case SMTPRecipientRefused():
            return _mailbox_trouble(error.code, error.message) or _server_trouble(error.code)
        case SMTPResponseException():  # at any other step, even "mailbox full" may mean the sender's
            return _server_trouble(error.code)
        case SMTPConnectError(__cause__=ssl.SSLError() as cause):
            return trouble_in(cause)
        case ConnectionError() | TimeoutError() | ssl.SSLEOFError():
            return Trouble.SERVER_DOWN
        case ssl.SSLError() | SMTPException() | ValueError():
            return Trouble.BAD_SETUP
    return Trouble.SERVER_DOWN


def _mailbox_trouble(code: int, reply: str) -> Trouble | None:
    # A bare 550 says nothing: many servers wait for the recipient before they refuse the sender.
    status = _STATUS.match(reply)
    if status and status[0] in _NO_SUCH_MAILBOX and code >= 500:
        return Trouble.NO_SUCH_MAILBOX
    return Trouble.MAILBOX_BUSY if status and status[0] in _MAILBOX_BUSY else None


def _server_trouble(code: int) -> Trouble:
    return Trouble.SITE_REFUSED if code >= 500 else Trouble.SERVER_DOWN
