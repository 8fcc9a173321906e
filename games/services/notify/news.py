"""Queues game mail, inside the transaction that gives cause for it."""

from collections.abc import Iterable
from datetime import UTC, datetime, time, timedelta

from django.utils import timezone

from accounts.models import MailMode, User
from games.models import Game, Notice
from unosite import fixed_sql

Kind = Notice.Kind

# Somebody seen this recently gets this long to move before the turn mail goes.
GRACE = timedelta(minutes=5)


def tell(game: Game, users: Iterable[User], kind: Kind, delay: timedelta = timedelta()) -> None:
    """Each person hears each kind of news once a turn; before the deal, once."""
    turn_number = game.position["turn_number"] if game.position else 0
    due_at = timezone.now() + delay
    for user in users:
        if user.mail_mode != MailMode.NONE and not user.deleted:
            key = f"{kind}:{game.pk}:{turn_number}:{user.pk}"
            about = {"game": game, "turn_number": turn_number, "version": game.version}
            fixed_sql.insert(Notice(key=key, kind=kind, user=user, due_at=due_at, **about), unless_present=True)


def turn_began(game: Game, user: User, first: bool, by_own_move: bool) -> None:
    # A digest lists every waiting turn, however it came about.
    if game.slow and (not by_own_move or user.mail_mode == MailMode.DIGEST):
        tell(game, [user], Kind.TURN, GRACE if user.seen_within(GRACE) and not first else timedelta())


def next_digest(user: User) -> datetime:
    """See to it that this person's next digest is queued, and say when it is due."""
    now = timezone.now()
    day = now.astimezone(user.zone).date() - timedelta(days=1)
    while True:
        at = user.sleep.next_awake(datetime.combine(day, time(user.digest_hour), user.zone).astimezone(UTC))
        if at > now:
            digest, _ = Notice.objects.get_or_create(
                key=f"digest:{day}:{user.pk}", defaults={"kind": Kind.DIGEST, "user": user, "due_at": at}
            )
            # It has gone already if the hour was moved later since.
            if digest.due_at:
                return digest.due_at
        day += timedelta(days=1)


def reconsider(user: User) -> None:
    """After a change of mail or sleep settings, look again at what was being held back under the old ones."""
    held = user.notices.filter(due_at__gt=timezone.now() + GRACE, attempts=0)
    held.filter(kind=Kind.DIGEST).delete()
    held.update(due_at=timezone.now())
    if user.mail_mode == MailMode.DIGEST:
        next_digest(user)
