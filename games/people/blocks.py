"""Blocking somebody."""

from django.db.models import Max, Q

from accounts.models import Block, User
from games.models import Invitation, Status
from games.services.play.lock import locked
from games.services.players.changes import game_ids
from games.services.seating import invitations, waiting_room

from .models import Message


def block(user: User, other: User) -> None:
    """Block ``other``, end invitations between the two, and part them at waiting tables. Running games go on."""
    so_far = Message.objects.aggregate(last=Max("pk", default=0))["last"]
    Block.objects.get_or_create(user=user, blocked=other, defaults={"last_message": so_far})
    between = Invitation.objects.filter(Q(user=user, sender=other) | Q(user=other, sender=user), open=True)
    for invitation in between.select_related("user"):
        with locked(invitation.game_id) as table:
            invitations.withdraw(table, invitation.user)
    for game_id in set(game_ids(user, Status.WAITING)) & set(game_ids(other, Status.WAITING)):
        with locked(game_id) as table:
            if table.game.status != Status.WAITING or not {user, other} <= set(table.people):
                continue
            if table.game.host_id == user.pk:
                waiting_room.remove(table, user, table.seat_of(other).pk)
            else:
                waiting_room.leave(table, user)


def unblock(user: User, other: User) -> None:
    user.blocks.filter(blocked=other).delete()
