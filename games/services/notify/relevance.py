"""Whether a piece of news still matters, however it would be sent."""

from datetime import timedelta

from django.utils import timezone

from accounts.models import User
from games.models import MAX_MISSES, Game, Notice, Status
from games.services import access

from .news import ABOUT_A_TURN, Kind

_OLD_NEWS = timedelta(days=3)


def matters(notice: Notice, user: User) -> bool:
    game = notice.game
    if game and notice.kind in ABOUT_A_TURN:
        return _turn_waits(notice, game, user)
    if timezone.now() - notice.created_at > _OLD_NEWS:
        return False
    return game is None or _still_so(notice, game, user)


def _turn_waits(notice: Notice, game: Game, user: User) -> bool:
    if game.on_turn_id != user.pk or game.state().turn_number != notice.turn_number or game.stand_in_moves_at(user):
        return False
    # Somebody who has drawn knows that it is their turn, though they may still need reminding.
    has_moved = game.seats.filter(user=user, last_move__gt=notice.version)
    return notice.kind in (Kind.REMINDER, Kind.WARNING) or not has_moved.exists()


def _still_so(notice: Notice, game: Game, user: User) -> bool:
    match notice.kind:
        case Kind.INVITED:
            return game.invitations.filter(user=user, open=True).exists()
        case Kind.DECLINED:
            still_out = game.invitations.filter(open=False).exclude(user__seats__game=game)
            return game.status == Status.WAITING and game.host_id == user.pk and still_out.exists()
        case Kind.REMOVED:
            return access.was_removed(game.pk, user)
        case Kind.READY:
            return game.status == Status.WAITING and game.ready_at is not None
        case Kind.PASSED:
            still_silent = game.seats.filter(user=user, last_move__lt=notice.version, misses__lt=MAX_MISSES)
            return game.status == Status.PLAYING and still_silent.exists()
    return True
