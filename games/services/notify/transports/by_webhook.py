"""News by a webhook to Discord, Slack or ntfy. Others may read that channel, so a message has no card and no key."""

import json
import re

from games.models import Destination
from games.services.notify import announcements, calls, deliveries, hosts
from games.services.notify.wording.brief import Brief

LANES = 2
_PATIENCE_SECONDS = 30
_NO_LINK_PREVIEW = 4  # a flag of Discord's
# Each service escapes in its own way, or not at all. All of them leave a full-width sign alone.
_FULL_WIDTH = {ord(sign): ord(sign) + 0xFEE0 for sign in "@#<>&*_~`|[]\\"}


def sweep() -> None:
    deliveries.sweep(Destination.Way.WEBHOOK, send)
    announcements.sweep(send)


def send(webhook: Destination, message: Brief) -> calls.Outcome:
    service = hosts.webhook_service(webhook.url)
    if service is None:
        return calls.NOT_ALLOWED
    lines = [f"UNO · {message.reader} · {message.title}", *message.lines]
    text = "\n".join([*map(_inert, lines), message.link])
    headers = {"Content-Type": "application/json"}
    if service == "Discord":
        body = json.dumps({"content": text, "allowed_mentions": {"parse": []}, "flags": _NO_LINK_PREVIEW})
    elif service == "Slack":
        body = json.dumps({"text": text, "unfurl_links": False})
    else:
        body, headers = text, {"Content-Type": "text/plain; charset=utf-8", "Title": "UNO", "Click": message.link}
    outcome = calls.post(webhook.url, body.encode(), headers, _PATIENCE_SECONDS)
    # With no answer it has probably been posted, and a channel would show every copy.
    return outcome._replace(try_again=False) if outcome.error == calls.NO_ANSWER else outcome


def _inert(line: str) -> str:
    """So that no name in it can mention anybody, or become markup, an emoji or a link."""
    # A colon stays before a space and in a time of day.
    line = re.sub(r"(?<!\d):(?! )|:(?![ \d])", "\N{FULLWIDTH COLON}", line.translate(_FULL_WIDTH))
    return re.sub(r"(?<=\w)\.(?=\w)", "\N{ONE DOT LEADER}", line)
