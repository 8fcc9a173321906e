"""The sweep that takes news to devices and webhooks. A transport only has to send one message."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.db import InterfaceError, OperationalError
from django.db.models import QuerySet
from django.utils import timezone

from accounts import outbox
from accounts.localize import reading_as
from games.models import Announcement, Delivery, Destination

from . import in_view, relevance
from .calls import Outcome
from .news import GRACE, Kind
from .wording import brief

logger = logging.getLogger(__name__)

Send = Callable[[Destination, brief.Brief], Outcome]


def sweep(way: Destination.Way, send: Send) -> None:
    work_through(Delivery.objects.all(), way, partial(_attend, send))


def work_through(rows: QuerySet[Any], way: Destination.Way, attend: Callable[[int], None]) -> None:
    """Attends to each row that is due, under a lease on it and on its destination."""
    due = rows.filter(due_at__lte=timezone.now())
    waiting = due.filter(destination__way=way).exclude(destination__busy_until__gt=timezone.now()).order_by("due_at")
    for pk, destination_id in outbox.one_shift(waiting.values_list("pk", "destination_id")[:200]):
        now, destination = timezone.now(), Destination.objects.filter(pk=destination_id)
        # One message at a time, so that they keep their order and a silent destination takes only one lane.
        if not destination.exclude(busy_until__gt=now).update(busy_until=now + outbox.LEASE):
            continue
        try:
            if due.filter(pk=pk).update(due_at=now + outbox.LEASE):
                _attend_or_drop(rows, pk, attend)
        finally:
            destination.update(busy_until=None)


def _attend_or_drop(rows: QuerySet[Any], pk: int, attend: Callable[[int], None]) -> None:
    try:
        attend(pk)
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        logger.exception("%s %s could not be written, and was dropped", rows.model._meta.model_name, pk)
        rows.filter(pk=pk).update(due_at=None)


def _attend(send: Send, pk: int) -> None:
    row, now = Delivery.objects.filter(pk=pk), timezone.now()
    if (delivery := row.select_related("user", "destination", "notice__game").first()) is None:
        return
    send_at = _send_at(delivery, now)
    if send_at is None or send_at > now:
        row.update(due_at=send_at)
        return
    with reading_as(delivery.user):
        message = brief.write(delivery.user, delivery.notice)
    if message is None:
        row.update(due_at=None)
        return
    record(delivery, send(delivery.destination, message), f"user {delivery.user_id}")


def _send_at(delivery: Delivery, now: datetime) -> datetime | None:
    """``None``: never."""
    notice, user = delivery.notice, delivery.user
    if not user.is_active:
        return None
    if notice is None:
        return now if now - delivery.created_at < brief.TEST_LASTS else None
    assert notice.game is not None
    if not relevance.matters(notice, user):
        return None
    if notice.kind == Kind.PASSED and notice.game.on_turn_id == user.pk:
        return None  # it would replace the notification of their new turn
    if notice.kind not in (Kind.REMINDER, Kind.WARNING) and (looking := in_view.until(notice.game.pk, user.pk)):
        if notice.kind != Kind.TURN:
            return None
        # They may yet put the phone down without moving, or have left the table open on a desk.
        if now < delivery.created_at + GRACE:
            return min(looking, delivery.created_at + GRACE)
    return relevance.after_sleep(notice, user, now)


def record(delivery: Delivery | Announcement, outcome: Outcome, whose: str) -> None:
    now, attempts, way = timezone.now(), delivery.attempts + 1, delivery.destination.way
    destination = Destination.objects.filter(pk=delivery.destination_id)
    if outcome.error:
        logger.warning("%s to %s failed: %s", way, whose, outcome.error)
    else:
        logger.info("%s sent to %s", way, whose)
    if outcome.ends_destination:
        destination.delete()
        return
    type(delivery).objects.filter(pk=delivery.pk).update(
        attempts=attempts,
        error=outcome.error,
        sent_at=None if outcome.error else now,
        due_at=max(outbox.retry_at(attempts), now + timedelta(seconds=outcome.wait_seconds))
        if outcome.try_again
        else None,
    )
    destination.update(tried_at=now, error=outcome.error)


def reconsider(user_id: int) -> None:
    """After a change of sleeping hours, look again at what was held under the old ones."""
    now = timezone.now()
    Delivery.objects.filter(user=user_id, attempts=0, due_at__gt=now + outbox.LEASE).update(due_at=now)
