"""Who is here now."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone

from . import fixed_sql
from .models import User

# An open, visible page beats every 15 seconds, and is written down at most every `_WRITE_EVERY`.
ONLINE = timedelta(seconds=60)
_WRITE_EVERY = timedelta(seconds=25)

arrived = Signal()  # with `users`, who were not online a moment ago


def touch(user: User) -> None:
    if user.seen_within(_WRITE_EVERY):
        return
    was_online = user.seen_within(ONLINE)
    user.last_seen = timezone.now()
    fixed_sql.update(user, ["last_seen"])
    if not was_online:
        arrived.send(User, users=[user])


def touch_all(users: Iterable[User]) -> None:
    """As `touch`, with one write for all."""
    due = [user for user in users if not user.seen_within(_WRITE_EVERY)]
    if not due:
        return
    now, just_come = timezone.now(), {user for user in due if not user.seen_within(ONLINE)}
    written = update_unlocked(User.objects.filter(pk__in=[user.pk for user in due]), last_seen=now)
    for user in due:
        if user.pk in written:
            user.last_seen = now
    if come := [user for user in just_come if user.pk in written]:
        arrived.send(User, users=come)


def update_unlocked(rows: QuerySet[Any], **fields: object) -> set[int]:
    """Write a sign of life to many rows, and give their keys. A locked one is left: waiting could be a deadlock."""
    with transaction.atomic():
        free = set(rows.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True))
        rows.model.objects.filter(pk__in=free).update(**fields)
    return free


def is_online(user: User) -> bool:
    return user.is_active and user.seen_within(ONLINE)
