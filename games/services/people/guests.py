"""Guests at tables: sitting down, a new link from whoever brought them, and taking their seats to an account."""

from contextlib import suppress
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import guests
from accounts.models import Block, User
from games.models import Club, Game, Seat, Status
from games.services import access
from games.services.clubs import members
from games.services.clubs.lock import locked_club
from games.services.notify import destinations, news
from games.services.play.lock import Table, locked
from games.services.seating import names, waiting_room

from . import changes, deletion, own_clubs, own_games

FORGOTTEN_AFTER = timedelta(days=90)
_FORGOTTEN_AT_ONCE = 100


def arrive_alone(handle: str, name: str, time_zone: str) -> User:
    with suppress(IntegrityError), transaction.atomic():  # a second tap finds the first one's guest
        guests.create(handle, name, time_zone)
    return User.objects.get(username=handle)


def seat_new_guest(game_id: str, handle: str, name: str, time_zone: str, sender: User) -> User:
    """Makes no guest unless there is a seat for them."""
    with locked(game_id) as table:
        if first_tap := User.objects.filter(username=handle).first():
            return first_tap
        waiting_room.need_free_seat(table.game, table.seats)
        names.need_unused(table.seats, name)
        guest = guests.create(handle, name, time_zone, brought_by=sender)
        waiting_room.sit(table, guest)
        return guest


def enrol_new_guest(club_id: str, handle: str, name: str, time_zone: str) -> User:
    """Makes no guest unless the club has room for them."""
    with locked_club(club_id) as club:
        if first_tap := User.objects.filter(username=handle).first():
            return first_tap
        members.need_welcome(club, None)
        names.need_unused(club.members(), name)
        guest = guests.create(handle, name, time_zone)
        join_club(club, guest)
        return guest


def join_club(club: Club, user: User) -> None:
    members.join(club, user)
    if note_invitation(user, club.owner):
        club.memberships.filter(user=user).update(brought_here=True)


def note_invitation(guest: User, sender: User | None) -> bool:
    """A guest who began alone, against a bot, is brought by the first invitation that they take."""
    if guest.is_guest and sender and sender != guest and sender.brought_by_id != guest.pk:
        return bool(User.objects.filter(pk=guest.pk, brought_by=None).update(brought_by=sender))
    return False


def brought_by(user: User) -> QuerySet[User]:
    """The guests for whom this person may make a new link. A guest ends that by blocking them."""
    return user.guests.filter(is_guest=True, is_active=True).exclude(pk__in=user.avoided()).order_by("-pk")


def make_new_link(guest: User) -> None:
    """On their behalf. Their logins stay, so that they can see it happened."""
    guest.guest_key, guest.relinked_at = guests.new_key(), timezone.now()
    # They may have become an account a moment ago.
    User.objects.filter(pk=guest.pk, is_guest=True).update(guest_key=guest.guest_key, relinked_at=guest.relinked_at)
    for game_id in changes.game_ids(guest, *own_games.ACTIVE):
        with locked(game_id) as table:
            for seat in (seat for seat in table.seats if seat.user == guest):
                seat.relinked_by, seat.relinked_at = guest.brought_by, guest.relinked_at
                seat.save(update_fields=["relinked_by", "relinked_at"])
            table.save()


def bring_along(guest: User, account: User) -> tuple[int, list[str]]:
    """How many of the guest's seats became the account's, and why each of the others did not."""
    if guest.relinked_at and guest.brought_by == account:  # they have only tried the link that they made
        return 0, [_("You made this guest's link, so their games stay theirs.")]
    _copy_blocks(guest, account)
    own_clubs.hand_over(guest, account)
    came, reasons = 0, []
    for game_id in changes.game_ids(guest, *Status):
        with locked(game_id) as table:
            if guest not in table.people:
                continue
            if reason := _why_not(table, account):
                others = ", ".join(str(seat) for seat in table.seats if seat.user != guest)
                stays = _("The seat at the table with %(names)s stays the guest's.") % {"names": others}
                reasons.append(f"{stays} {reason}")
            else:
                _hand_over(table, guest, account)
                came += 1
    if not reasons:
        _hand_over_the_rest(guest, account)
        deletion.delete_account(guest)
    news.announce_waiting_turns(account)
    return came, reasons


def _copy_blocks(guest: User, account: User) -> None:
    for block in Block.objects.filter(Q(user=guest) | Q(blocked=guest)):
        who, whom = (account.pk if one == guest.pk else one for one in (block.user_id, block.blocked_id))
        if who != whom:
            Block.objects.get_or_create(user_id=who, blocked_id=whom, defaults={"last_message": block.last_message})


def _why_not(table: Table, account: User) -> str:
    if account in table.people:
        return _("Your account has its own seat there.")
    if table.game.status == Status.WAITING and (
        access.was_removed(table.game.pk, account) or waiting_room.has_block_with(table.seats, account)
    ):
        return _("Your account cannot join that table.")
    return ""


def _hand_over(table: Table, guest: User, account: User) -> None:
    game, seat = table.game, table.seat_of(guest)
    seat.user = account
    # The others see whose seat it now is.
    seat.name = f"{seat.name} (@{account.username})" if seat.name else names.at_table(game, table.seats, account)
    seat.save(update_fields=["user", "name"])
    if game.host_id == guest.pk:
        game.host = account
    if game.on_turn_id == guest.pk:
        game.on_turn = account
    game.messages.filter(user=guest).update(user=account)
    game.former_seats.filter(user=account).delete()
    game.invitations.filter(user=account).update(open=False, declined=False)
    table.save(also_tell=[guest.pk])


@transaction.atomic
def _hand_over_the_rest(guest: User, account: User) -> None:
    known = Game.objects.filter(Q(invitations__user=account) | Q(seats__user=account) | Q(former_seats__user=account))
    for rows in (guest.invitations, guest.former_seats):
        rows.exclude(game__in=known).update(user=account)
    guest.reports.exclude(message__reports__reporter=account).update(reporter=account)
    guest.invitations_sent.update(sender=account)
    guest.guests.update(brought_by=account)
    guest.messages.update(user=account)
    guest.uploads.update(user=account)
    destinations.hand_over(guest, account)


def forget_the_long_gone() -> None:
    running = Seat.objects.filter(user=OuterRef("pk"), game__status__in=own_games.ACTIVE)
    gone = User.objects.filter(~Exists(running), is_guest=True, last_seen__lt=timezone.now() - FORGOTTEN_AFTER)
    for guest in gone[:_FORGOTTEN_AT_ONCE]:
        deletion.delete_account(guest)
