"""Changes to a person and their settings, and what follows in their games."""

from collections.abc import Collection
from typing import Any
from zoneinfo import ZoneInfo

from django.contrib.auth.signals import user_logged_out
from django.db import transaction
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils import timezone

from accounts import presence
from accounts.models import User, new_token
from games import hooks
from games.models import Game, Status
from games.services.live import updates
from games.services.play.lock import locked
from games.services.seating import invitations, names, waiting_room

from . import own_games

_SHOWN_AT_TABLES = ("away_until", "stand_in_after", "avatar_color", "avatar_symbol")


def game_ids(user: User, *statuses: Status) -> list[str]:
    return list(user.seats.filter(game__status__in=statuses).order_by("game_id").values_list("game_id", flat=True))


@receiver(presence.arrived)
def arrived(users: Collection[User], **_signal: Any) -> None:
    company = own_games.company(users)
    for game_id in {game_id for game_id, ready, _ in company if ready}:
        Game.objects.filter(pk=game_id, status=Status.WAITING).update(due_at=timezone.now())
    updates.look_again({other for _, _, other in company if other})


def show_at_tables(user: User) -> None:
    """Save their unfinished tables, to show them away, suspended, deleted or back, and call the stand-in on or off."""
    for game_id in game_ids(user, *own_games.ACTIVE):
        with locked(game_id) as table:
            table.save()


def rename_at_tables(user: User) -> None:
    """Show the person's new name at their unfinished tables. A finished game keeps the names it was played under."""
    for game_id in game_ids(user, *own_games.ACTIVE):
        with locked(game_id) as table:
            for seat in (seat for seat in table.seats if seat.user == user):
                seat.name = names.at_table(table.game, table.seats, user)
                seat.save(update_fields=["name"])
            table.save()


def leave_waiting_tables(user: User) -> None:
    for game_id in list(user.invitations.filter(open=True).values_list("game_id", flat=True)):
        with locked(game_id) as table:
            invitations.decline(table, user)
    for game_id in game_ids(user, Status.WAITING):
        with locked(game_id) as table:
            if table.game.status == Status.WAITING and user in table.people:
                waiting_room.leave(table, user)


@receiver(user_logged_out)
def _after_logout(request: HttpRequest, user: User | None, **_: Any) -> None:
    if user:
        # The session still exists at this point, so it has to be named.
        updates.check_sessions(user.pk, ending=request.session.session_key)


@receiver(post_save, sender=User)
def _account_saved(instance: User, created: bool, raw: bool, update_fields: Any, **_: Any) -> None:
    if created or raw:
        return
    updates.check_sessions(instance.pk)  # it may have been suspended, deleted or given a new password
    if not instance.is_active:
        transaction.on_commit(lambda: leave_waiting_tables(instance))
    if update_fields is None or "is_active" in update_fields:
        transaction.on_commit(lambda: show_at_tables(instance))


def prefer(user: User, **fields: Any) -> None:
    """Save these settings alone, undoing nothing that another request wrote, and carry them into the person's games."""
    if "time_zone" in fields and "away_until" not in fields and user.away_until and user.is_away:
        # Their last day away stays the same day.
        fields["away_until"] = user.away_until.astimezone(user.zone).replace(tzinfo=ZoneInfo(fields["time_zone"]))
    if fields.get("mail_hand") and not user.mail_hand:
        fields["link_salt"] = new_token()  # links that they have ended stay ended
    changed = {name for name, value in fields.items() if value != getattr(user, name)}
    for name, value in fields.items():
        setattr(user, name, value)
    user.save(update_fields=fields)
    if "shown_name" in changed:
        rename_at_tables(user)
    elif changed.intersection(_SHOWN_AT_TABLES):
        show_at_tables(user)
    hooks.preferences_changed(user, changed)
