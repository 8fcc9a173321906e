"""A person's own data: taking a copy, and leaving."""

from typing import Any

from allauth.account.models import EmailAddress
from django.contrib.admin.models import LogEntry
from django.db import transaction
from django.db.models import Q

from accounts.models import Block, MailMode, User
from games.models import Invitation, Rating, Seat, Status

from . import people, records, turns
from .table import locked

_SETTINGS = (
    "username", "email", "date_joined", "last_login", "last_seen", "language", "time_zone", "theme", "confirm_moves",
    "last_table", "mail_mode", "digest_hour", "mail_hand", "sleep_start", "sleep_end", "away_until", "stand_in_after",
    "draw_order", "other_orders",
)  # fmt: skip
_SEAT = ("orders", "won", "stood_in", "turns_taken", "turns_missed", "reply_seconds", "rating", "rating_change")


def export(user: User) -> dict[str, Any]:
    return {
        "account": {name: getattr(user, name) for name in _SETTINGS},
        "addresses": list(EmailAddress.objects.filter(user=user).values("email", "verified")),
        "rating": Rating.objects.filter(user=user).values("mu", "sigma", "games").first(),
        "blocked": [str(block.blocked) for block in user.blocks.select_related("blocked")],
        "games": [_game(seat) for seat in user.seats.select_related("game").order_by("pk")],
        "messages": list(user.messages.order_by("pk").values("game_id", "created_at", "text")),
        "reports": list(user.reports.order_by("pk").values("created_at", "message__text")),
        "invitations": list(user.invitations.order_by("pk").values("game_id", "created_at", "sender__username")),
        "invitations_sent": list(
            user.invitations_sent.order_by("pk").values("game_id", "created_at", "user__username")
        ),
        "mail": list(user.notices.exclude(sent_at=None).order_by("pk").values("kind", "game_id", "sent_at")),
        "uploads": list(user.uploads.values("id", "created_at")),
    }


def _game(seat: Seat) -> dict[str, Any]:
    game = seat.game
    entry: dict[str, Any] = {
        "id": game.pk,
        "status": game.status,
        "created_at": game.created_at,
        "turn_seconds": game.turn_seconds,
        "rules": game.options,
        "seat": seat.number,
        **{name: getattr(seat, name) for name in _SEAT},
    }
    if game.status == Status.FINISHED:
        entry["record"] = records.export(game)
    elif game.status == Status.PLAYING and seat.number is not None:
        entry["hand"] = sorted(game.state().hands[seat.number])
        entry["my_moves"] = list(game.log.filter(move__seat=seat.number).values("number", "move", "by", "at"))
    return entry


def delete_account(user: User) -> None:
    """Each step can be repeated, so a deletion that was cut short can be asked for again."""
    people.leave_waiting_tables(user)
    running = people.game_ids(user, Status.PLAYING)
    for game_id in running:
        with locked(game_id) as table:
            turns.withdraw(table, user)
    with transaction.atomic():
        # The person before their notices, in the order the mail sweep locks them.
        User.objects.select_for_update(no_key=True).get(pk=user.pk)
        for rows in (user.messages, user.reports, user.notices, user.letters, user.uploads):
            rows.all().delete()
        Invitation.objects.filter(Q(user=user) | Q(sender=user)).delete()
        EmailAddress.objects.filter(user=user).delete()
        Block.objects.filter(Q(user=user) | Q(blocked=user)).delete()
        # The admin's history keeps the name of whatever was edited.
        edits = LogEntry.objects.filter(content_type__app_label="accounts", content_type__model="user")
        edits.filter(object_id=str(user.pk)).delete()
        user.groups.clear()
        user.user_permissions.clear()
        # A fresh row under the old key leaves no field behind. No real name can hold the tilde.
        blank = User(pk=user.pk, username=f"deleted~{user.pk}", deleted=True, is_active=False, mail_mode=MailMode.NONE)
        blank.set_unusable_password()
        blank.save(force_update=True)
    for game_id in running:
        with locked(game_id) as table:
            table.save()  # takes the name off open pages
