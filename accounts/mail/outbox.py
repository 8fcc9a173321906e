"""The one way out for every message: take what is due under a lease, hand it to a transport, record the result."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple, TypeVar

from django.db import Error, InterfaceError, OperationalError, connections, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import Outgoing

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 1.0
# A row is marked as sent only afterwards. If its sender dies, it goes again when this has run out.
LEASE = timedelta(minutes=2)
STALE = timedelta(days=3)
RENEW_SECONDS = 20
FAILED = Q(due_at__isnull=False, sending=False) & ~Q(error="")  # and to be tried again
_SHIFT = timedelta(seconds=2)

T = TypeVar("T")
Row = TypeVar("Row", bound=Outgoing)
# When a row should go, given the time now and all the rows that are due with it. `None` is never.
SendAt = Callable[[Row, datetime, list[Row]], datetime | None]


class Result(NamedTuple):
    """What a transport did with a message. If it is neither sent nor has an error, it was not tried."""

    sent: bool = False
    error: str = ""
    again_at: datetime | None = None


SENT, DROPPED = Result(sent=True), Result()


def send(
    rows: QuerySet[Row],
    transport: Callable[[list[Row], int], Result],
    send_at: SendAt[Row] = lambda _row, now, _due: now,
    owner: QuerySet[Any] | None = None,
) -> None:
    """Send those of these rows that are due, as one message. The transport is given them and the attempt's number.

    Several rows need an ``owner``, whose lock keeps two senders from taking some each.
    """
    with transaction.atomic():
        if owner is not None and not owner.select_for_update(no_key=True, skip_locked=True).exists():
            return
        now = timezone.now()
        if not (batch := _take(rows, send_at, now)):
            return
        _rows_of(batch).update(sending=True)
    attempt = 1 + max(row.attempts for row in batch)
    result, lease = Result(again_at=now + LEASE), _Lease(_rows_of(batch), now + LEASE)
    with lease.kept(), unless_broken("%s could not be written", _name(batch[0])):
        result = transport(batch, attempt)
    fields: dict[str, Any] = {"due_at": result.again_at, "sending": False}
    if result.sent or result.error:
        fields |= {"attempts": attempt, "error": result.error, "sent_at": timezone.now() if result.sent else None}
    lease.write(**fields)


def _take(rows: QuerySet[Row], send_at: SendAt[Row], now: datetime) -> list[Row]:
    """Lease the rows that are due, drop or put off those that should not go now, and return the rest."""
    batch = []
    locked = rows.select_for_update(of=("self",), no_key=True, skip_locked=True)
    if due := list(locked.filter(due_at__lte=now).order_by("pk")):
        _rows_of(due).update(due_at=now + LEASE)
    for row in due:
        if row.sending:  # a killed sender cannot say so, so the next one does
            logger.warning("%s was cut off while being sent, and may arrive twice", _name(row))
        at = None
        with unless_broken("%s could not be read, and was dropped", _name(row)), transaction.atomic():
            at = send_at(row, now, due)
        if at and at <= now:
            batch.append(row)
        else:  # unless it was queued anew meanwhile, when the reason may have passed
            _rows_of([row]).filter(due_at=now + LEASE).update(due_at=at, sending=False)
    return batch


def _rows_of(batch: list[Row]) -> QuerySet[Row]:
    return type(batch[0])._default_manager.filter(pk__in=[row.pk for row in batch])


def _name(row: Outgoing) -> str:
    return f"{row._meta.model_name} {row.pk}"


@contextmanager
def unless_broken(complaint: str, *details: object) -> Iterator[None]:
    """Log a fault in the block and carry on, so that it holds up nothing else. A lost database is still raised."""
    try:
        yield
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        logger.exception(complaint, *details)


def one_shift(due: Iterable[T]) -> Iterator[T]:
    """Yield these for two seconds and leave the rest, so that a slow server cannot keep a process from stopping."""
    ends = timezone.now() + _SHIFT
    for each in due:
        yield each
        if timezone.now() > ends:
            return


def retry_at(attempts: int) -> datetime:
    """Say when to try again: after 10 seconds, then twice as long each time, up to an hour."""
    return timezone.now() + timedelta(seconds=min(10 * 2 ** min(attempts - 1, 10), 3600))


@dataclass
class _Lease:
    """A sender's hold on its rows. One that is queued anew meanwhile is due at another time, and no longer its own."""

    rows: QuerySet[Any]
    until: datetime | None

    def write(self, due_at: datetime | None, **fields: Any) -> None:
        self.rows.filter(sending=True, due_at=self.until).update(due_at=due_at, **fields)
        self.until = due_at

    @contextmanager
    def kept(self) -> Iterator[None]:
        """Renew the lease while the block runs, which may be for longer than one lease."""
        done = threading.Event()
        keeper = threading.Thread(target=self.renew, args=[done], name="lease", daemon=True)
        keeper.start()
        try:
            yield
        finally:
            done.set()
            keeper.join()

    def renew(self, done: threading.Event) -> None:
        while not done.wait(RENEW_SECONDS):
            try:
                self.write(timezone.now() + LEASE)
            except Error:
                logger.exception("a lease could not be renewed")
            connections.close_all()
