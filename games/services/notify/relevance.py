"""Whether a piece of news still matters, however it would be sent."""

from django.utils import timezone

from accounts import mail
from accounts.models import User
from games.models import MAX_MISSES, Game, Notice, Status
from games.services import access
from games.services.play import clocks

from . import wording
from .news import Kind


def matters(notice: Notice, user: User) -> bool:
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
        return access.was_removed(game.pk, user)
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
