"""A mail server that has the mail, and is slow to say so."""

import asyncio

import pytest

from tests.support.backstage import Inside
from tests.support.services import Mailbox


class SlowMailbox(Mailbox):
    async def handle_DATA(self, server, session, envelope):
        answer = await super().handle_DATA(server, session, envelope)
        await asyncio.sleep(3)
        return answer


def sweep_side_by_side(kind):
    """Runs inside the site, where an answer and a lease are now both expected within a second."""
    import time
    from concurrent.futures import ThreadPoolExecutor
    from datetime import timedelta

    from django.conf import settings

    from accounts.mail import letters, outbox
    from games.notify.transports import by_mail
    from tests.support.scenes import dealt, person

    settings.EMAIL_TIMEOUT, outbox.LEASE, outbox.RENEW_SECONDS = 1, timedelta(seconds=1.5), 0.1
    rui = person("Rui")
    if kind == "letter":
        letters.reset_password(rui, rui.email, "link")
    else:
        dealt(person("Ana"), rui)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(by_mail.sweep)
        while not first.done():
            time.sleep(0.2)
            by_mail.sweep()
        first.result()
    return rui.letters.count() + rui.notices.exclude(due_at=None).count()


@pytest.mark.parametrize("kind", ["letter", "turn"])
def test_it_gets_one_copy_however_long_it_takes_after_data(new_site, kind):
    mailbox = SlowMailbox()
    inside = Inside(new_site(EMAIL_URL=mailbox.url).migrated(), __name__)
    try:
        assert (inside.sweep_side_by_side(kind), len(mailbox.messages)) == (0, 1)
    finally:
        inside.close()
        mailbox.stop()
