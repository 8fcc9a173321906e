"""Invitations by name."""

from datetime import timedelta

from django.utils.translation import gettext as _

from accounts.isolation import isolated
from accounts.models import User
from games import hooks
from games.models import Invitation
from games.services.access import may_invite, was_removed
from games.services.play.lock import Table
from games.services.refusals import Refused, limit_rate

from .waiting_room import has_block_with, need_free_seat, save_waiting

INVITATIONS_AN_HOUR = 100


def invite(table: Table, sender: User, name: str) -> None:
    table.seat_of(sender)
    add_invitation(table, sender, find_player(name))
    save_waiting(table)


def find_player(name: str) -> User:
    user = User.named(name)
    if user is None or not user.is_active:
        raise Refused(_("There is no player called “%(name)s”.") % {"name": isolated(name)})
    return user


def add_invitation(table: Table, sender: User, invitee: User) -> None:
    need_free_seat(table.game, table.seats)
    names = {"name": invitee}
    if invitee in table.people:
        raise Refused(_("%(name)s is already at this table.") % names)
    if not invitee.is_active or has_block_with(table.seats, invitee):
        raise Refused(_("%(name)s cannot be invited to this table.") % names)
    if invitee.is_guest and table.game.among_strangers:
        raise Refused(_("%(name)s is a guest, and public and rated tables need an account.") % names)
    if not may_invite(sender, invitee):
        raise Refused(_("As a guest you can invite by name only people you have played with. Send them the link."))
    if was_removed(table.game.pk, invitee):
        _let_back(table, sender, invitee)
    if table.game.invitations.filter(user=invitee).exists():
        raise Refused(_("%(name)s has already been invited. You can still send them the link.") % names)
    too_many = _("You can send %(most)d invitations an hour.")
    limit_rate(sender.invitations_sent.all(), INVITATIONS_AN_HOUR, timedelta(hours=1), too_many)
    Invitation.objects.create(game=table.game, user=invitee, sender=sender)
    hooks.news(table.game, [invitee], "invited")


def _let_back(table: Table, sender: User, invitee: User) -> None:
    game = table.game
    if game.host_id != sender.pk:
        raise Refused(
            _("%(name)s was removed from this table. Only the host can invite them again.") % {"name": invitee}
        )
    game.former_seats.filter(user=invitee).update(removed=False)
    game.invitations.filter(user=invitee).delete()
    hooks.news_outdated(game, {"user": invitee})


def decline(table: Table, user: User) -> None:
    if table.game.invitations.filter(user=user, open=True).update(open=False, declined=True):
        hooks.news(table.game, [table.game.host], "declined")
        save_waiting(table, user.pk)


def withdraw(table: Table, user: User) -> None:
    if table.game.invitations.filter(user=user, open=True).update(open=False):
        save_waiting(table, user.pk)
