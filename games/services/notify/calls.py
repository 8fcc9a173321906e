"""One request to a push service or a webhook, and what came of it."""

from collections.abc import Mapping
from typing import NamedTuple

from django.utils.translation import gettext_noop

_CONNECT_SECONDS = 5
_LONGEST_WAIT_SECONDS = 3600
NO_ANSWER = gettext_noop("no answer")


class Outcome(NamedTuple):
    error: str = ""  # empty if the message was accepted. It never holds the address, which is a key.
    status: int = 0
    try_again: bool = False
    wait_seconds: int = 0  # at least, before that
    ends_destination: bool = False


NOT_ALLOWED = Outcome(gettext_noop("this site may no longer call that address"))


def post(url: str, body: bytes, headers: Mapping[str, str], patience_seconds: int) -> Outcome:
    import requests  # here, since most processes never call out, and it is slow to import

    waits = (_CONNECT_SECONDS, patience_seconds)
    with requests.Session() as session:
        session.trust_env = False  # it would send the passwords in ~/.netrc
        try:
            # Streamed and never read, so that no reply can be endless.
            with session.post(url, body, headers=headers, timeout=waits, allow_redirects=False, stream=True) as reply:
                return _outcome(reply.status_code, reply.headers.get("Retry-After", ""))
        except requests.ReadTimeout:
            return Outcome(NO_ANSWER, try_again=True)
        except requests.RequestException:
            return Outcome(gettext_noop("no connection"), try_again=True)


def _outcome(status: int, retry_after: str) -> Outcome:
    if 200 <= status < 300:
        return Outcome(status=status)
    wait_seconds = int(retry_after[:9]) if retry_after.isdecimal() else 0
    try_again = status in (408, 429) or status >= 500
    return Outcome(f"HTTP {status}", status, try_again, min(wait_seconds, _LONGEST_WAIT_SECONDS))
