"""What follows in a person's games when something changes about the person."""

from django.db.models import Max, Q
from django.utils import timezone

from accounts.models import Block, User
from games.models import Game, Invitation, Message, Status
from games.services.live import pushes
from games.services.play.lock import locked
from games.services.seating import waiting_room

from . import own_games


def game_ids(user: User, *statuses: Status) -> list[str]:
    return list(user.seats.filter(game__status__in=statuses).order_by("game_id").values_list("game_id", flat=True))


def arrived(user: User) -> None:
    company = own_games.company(user)
    for game_id in {game_id for game_id, ready, _ in company if ready}:
        Game.objects.filter(pk=game_id, status=Status.WAITING).update(due_at=timezone.now())
    pushes.look_again({other for _, _, other in company} - {user.pk})


def show_at_tables(user: User) -> None:
    """Each of their tables shows that they are away, suspended, deleted or back, and calls the stand-in on or off."""
    for game_id in game_ids(user, *own_games.ACTIVE):
        with locked(game_id) as table:
            table.save()


def block(user: User, other: User) -> None:
    """Running games go on, without what either says from now on."""
    so_far = Message.objects.aggregate(last=Max("pk", default=0))["last"]
    Block.objects.get_or_create(user=user, blocked=other, defaults={"last_message": so_far})
    between = Invitation.objects.filter(Q(user=user, sender=other) | Q(user=other, sender=user), open=True)
    for invitation in between.select_related("user"):
        with locked(invitation.game_id) as table:
            waiting_room.withdraw_invitation(table, invitation.user)
    for game_id in set(game_ids(user, Status.WAITING)) & set(game_ids(other, Status.WAITING)):
        with locked(game_id) as table:
            if table.game.status != Status.WAITING or not {user, other} <= set(table.people):
                continue
            if table.game.host_id == user.pk:
                waiting_room.remove(table, user, table.seat_of(other).pk)
            else:
                waiting_room.leave(table, user)


def leave_waiting_tables(user: User) -> None:
    for game_id in list(user.invitations.filter(open=True).values_list("game_id", flat=True)):
        with locked(game_id) as table:
            waiting_room.decline(table, user)
    for game_id in game_ids(user, Status.WAITING):
        with locked(game_id) as table:
            if table.game.status == Status.WAITING and user in table.people:
                waiting_room.leave(table, user)
