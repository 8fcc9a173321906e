"""The mail sweep: decides which due notices still matter, and sends each person theirs as one mail."""

import logging
from datetime import datetime

from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone

from accounts import letters, mail
from accounts.models import MailMode, User
from accounts.reading import reading_as, site_link
from games.models import MAX_MISSES, SLEEPY_CLOCK, Game, Notice, Status
from games.services.notify import news, wording
from games.services.play import clocks
from games.services.seating import waiting_room

logger = logging.getLogger(__name__)

Kind = Notice.Kind

SWEEP_SECONDS = 1.0
# Sweeps that run side by side in a process, so that one slow delivery holds up no other.
LANES = 3
_WANTED: dict[str, frozenset[str]] = {
    MailMode.EACH: frozenset(Kind) - {Kind.DIGEST},
    MailMode.DIGEST: frozenset(Kind),
    MailMode.WARNINGS: frozenset({Kind.REMINDER, Kind.WARNING}),
    MailMode.NONE: frozenset(),
}
_CANNOT_WAIT_FOR_DIGEST = (Kind.DIGEST, Kind.WARNING, Kind.READY)


def sweep() -> None:
    letters.send_due()
    due = Notice.objects.filter(due_at__lte=timezone.now()).order_by("due_at").values_list("user_id", flat=True)
    for user_id in mail.one_shift(dict.fromkeys(due[:500])):
        try:
            _mail(user_id)
        except (OperationalError, InterfaceError):
            raise
        except Exception:
            logger.exception("mail to user %s could not be written", user_id)
            theirs = Notice.objects.filter(user_id=user_id, due_at__lte=timezone.now())
            theirs.update(due_at=timezone.now() + mail.LEASE)


def _mail(user_id: int) -> None:
    with transaction.atomic():
        user = User.objects.select_for_update(no_key=True, skip_locked=True).filter(pk=user_id).first()
        batch = _sort_out(user) if user else []
        if not user or not batch:
            return
        rows = Notice.objects.filter(pk__in=[notice.pk for notice in batch])
        attempts = 1 + max(notice.attempts for notice in batch)
        # Marked as sent only afterwards: if this process dies, the lease runs out and the mail goes again.
        rows.update(due_at=timezone.now() + mail.LEASE, attempts=attempts)
    with reading_as(user):
        written = wording.write(user, batch)
    if written is None:
        rows.update(due_at=None)
        return
    headers = {
        "List-Unsubscribe": f"<{site_link('unsubscribe', user.unsubscribe_token)}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }
    key = " ".join(f"{notice.key}:{notice.pk}" for notice in batch)
    if error := mail.deliver(user, user.email, key, *written, headers):
        rows.update(due_at=mail.retry_at(attempts), error=error)
    else:
        rows.update(due_at=None, sent_at=timezone.now(), error="")


def _sort_out(user: User) -> list[Notice]:
    """Drop or put off this person's due notices, and return those to send now."""
    now = timezone.now()
    due = list(user.notices.filter(due_at__lte=now).select_related("game").order_by("pk"))
    wanted = _WANTED[user.mail_mode] if user.can_be_mailed() else frozenset()
    digest_due = any(notice.kind == Kind.DIGEST for notice in due)
    if digest_due and Kind.DIGEST in wanted and user.turns.exists():
        news.next_digest(user)  # turns that stay waiting belong in tomorrow's too
    batch = []
    for notice in due:
        send_at = None
        with wording.unless_broken(notice.game_id):
            if notice.kind in wanted and _matters(notice, user):
                send_at = _send_at(notice, user, digest_due, now)
        if send_at and send_at <= now:
            batch.append(notice)
        else:
            Notice.objects.filter(pk=notice.pk).update(due_at=send_at)
    return batch


def _send_at(notice: Notice, user: User, digest_due: bool, now: datetime) -> datetime:
    if user.mail_mode == MailMode.DIGEST and not digest_due and notice.kind not in _CANNOT_WAIT_FOR_DIGEST:
        return news.next_digest(user)
    # A short clock does not stop for sleep, so neither does its mail.
    if notice.game and notice.game.turn_seconds < SLEEPY_CLOCK:
        return now
    return user.sleep.next_awake(now)


def _matters(notice: Notice, user: User) -> bool:
    game = notice.game
    if game and notice.kind in wording.ABOUT_A_TURN:
        return _turn_waits(notice, game, user)
    if timezone.now() - notice.created_at > mail.STALE:
        return False
    if game and notice.kind == Kind.INVITED:
        return game.invitations.filter(user=user, open=True).exists()
    if game and notice.kind == Kind.DECLINED:
        still_out = game.invitations.filter(open=False).exclude(user__seats__game=game)
        return game.status == Status.WAITING and game.host_id == user.pk and still_out.exists()
    if game and notice.kind == Kind.REMOVED:
        return waiting_room.was_removed(game.pk, user)
    if game and notice.kind == Kind.READY:
        return game.status == Status.WAITING and game.ready_at is not None
    if game and notice.kind == Kind.PASSED:
        still_silent = game.seats.filter(user=user, last_move__lt=notice.version, misses__lt=MAX_MISSES)
        return game.status == Status.PLAYING and still_silent.exists()
    return True


def _turn_waits(notice: Notice, game: Game, user: User) -> bool:
    if game.on_turn_id != user.pk or game.state().turn_number != notice.turn_number:
        return False
    seat = game.seats.get(user=user)
    if clocks.machine_moves_at(game, seat):  # away, and the stand-in has it
        return False
    # Somebody who has drawn knows it is their turn, though they may still need reminding.
    return notice.kind != Kind.TURN or seat.last_move <= notice.version
