"""What a club's game does to its club."""

from collections.abc import Iterable
from datetime import timedelta

from django.utils import timezone

from games.models import Game, Seat, Status
from games.models.played import played_ones, was_played
from games.services.play.lock import Table

from . import announcements
from .models import Announcement, Club, Dealing, Member

# Time to see how a live game ended, and to sit the next one out.
LIVE_PAUSE = timedelta(seconds=20)
_LEAST_TO_MIX, _MOST_TO_MIX = timedelta(minutes=3), timedelta(days=1)


def wait_before_deal(club: Club, to_mix: bool) -> timedelta:
    """The pause before the next deal. ``to_mix`` makes it long enough for other tables to end and mix with this one."""
    if to_mix:
        return min(max(timedelta(seconds=club.turn_seconds), _LEAST_TO_MIX), _MOST_TO_MIX)
    return timedelta() if club.slow else LIVE_PAUSE


def sit_out(game: Game, silent: Iterable[Seat]) -> None:
    """Have these seats' members sit out the next deals, for missing their turns."""
    if game.club_id:
        missing = Club.held(game.club_id).members().filter(user__in=[seat.user_id for seat in silent], sits_out="")
        missing.update(sits_out=Member.Out.MISSED)


def ended(table: Table) -> None:
    if not (game := table.game).club_id:
        return
    club = Club.held(game.club_id)
    announcements.add(club.pk, Announcement.Kind.RESULT, game=game)
    if club.closed_at or club.dealing == Dealing.BY_HAND:
        return
    others_run = club.games.filter(status=Status.PLAYING).exclude(pk=game.pk).exists()
    others_wait = club.dealing == Dealing.ALWAYS and club.deal_at is not None
    played = table.state.winner is not None and was_played(game.pk)
    if played and club.dealing == Dealing.ALWAYS:
        club.deal_at = timezone.now() + wait_before_deal(club, to_mix=others_run and not others_wait)
    elif not (played or others_run or others_wait or _others_played(club, table)):
        club.deal_at, club.stopped = None, True
    club.save(update_fields=["deal_at", "stopped"])


def _others_played(club: Club, table: Table) -> bool:
    """Whether another of the club's games was played and won since this one began, so that the club need not stop."""
    meanwhile = club.games.filter(finished_at__gte=table.game.started_at).exclude(pk=table.game.pk)
    return played_ones(meanwhile).filter(seats__won=True).exists()
