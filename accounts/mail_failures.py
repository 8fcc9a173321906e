"""What a mail server's refusal means: whose trouble it is, and whether to try again."""

import re
from enum import Enum
from smtplib import SMTPRecipientsRefused, SMTPResponseException

# RFC 3463's codes. Other codes about addresses, such as 5.1.8, are about the sender's.
_NO_SUCH_MAILBOX = ("5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1")
_MAILBOX_BUSY = ("4.1.1", "4.1.2", "4.2.1", "4.2.2", "5.2.2")
_STATUS = re.compile(r"(?<![\d.])[45]\.\d{1,3}\.\d{1,3}\b(?!\.\d)")
# A server that gives no such code has only its words to say that the site is at fault.
_ABOUT_THE_SITE = re.compile(r"relay|quota|limit|auth|sender|spam|block|too many|exceed", re.IGNORECASE)


class Trouble(Enum):
    NO_SUCH_MAILBOX = "the address cannot get mail"
    MAILBOX_BUSY = "the address cannot get mail just now"
    SITE_REFUSED = "the mail server refuses this site, as for its quota or its login"
    SERVER_DOWN = "the mail server is down or busy"

    @property
    def with_the_address(self) -> bool:
        return self in (Trouble.NO_SUCH_MAILBOX, Trouble.MAILBOX_BUSY)


def trouble_in(error: Exception) -> Trouble:
    if isinstance(error, ValueError):  # an address that cannot be written
        return Trouble.NO_SUCH_MAILBOX
    if isinstance(error, SMTPRecipientsRefused):
        [(code, reply)] = error.recipients.values()
        return _read_reply(code, reply, about_recipient=True)
    if isinstance(error, SMTPResponseException):
        return _read_reply(error.smtp_code, error.smtp_error, about_recipient=False)
    return Trouble.SERVER_DOWN


def _read_reply(code: int, reply: bytes | str, about_recipient: bool) -> Trouble:
    text = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    text = re.sub(r"\S+@\S+", "", text)  # the address may hold any of the words
    if status := _STATUS.search(text):
        if status[0] in _NO_SUCH_MAILBOX:
            return Trouble.NO_SUCH_MAILBOX
        if status[0] in _MAILBOX_BUSY:
            return Trouble.MAILBOX_BUSY
    elif about_recipient and not _ABOUT_THE_SITE.search(text):
        if code in (501, 550, 551, 553):
            return Trouble.NO_SUCH_MAILBOX
        if code in (450, 452, 552):
            return Trouble.MAILBOX_BUSY
    return Trouble.SITE_REFUSED if code >= 500 else Trouble.SERVER_DOWN
