"""Stores news for people, in the transaction that gives cause for it. How they want to be told plays no part here."""

from collections.abc import Iterable
from datetime import timedelta

from django.utils import timezone

from accounts.models import User
from games.models import Game, Notice
from unosite import fixed_sql

Kind = Notice.Kind

ABOUT_A_TURN = (Kind.AGAIN, Kind.TURN, Kind.REMINDER, Kind.WARNING)  # in rising urgency
# Somebody seen this recently gets this long to move before they are told of their turn.
GRACE = timedelta(minutes=5)


def tell(game: Game, users: Iterable[User], kind: Kind, delay: timedelta = timedelta()) -> None:
    """Each person hears each kind of news once a turn; before the deal, once."""
    turn_number = game.position["turn_number"] if game.position else 0
    about = {"kind": kind, "game": game, "turn_number": turn_number, "version": game.version}
    due_at = timezone.now() + delay
    for user in users:
        if not user.deleted and not game.practice:
            key = f"{kind}:{game.pk}:{turn_number}:{user.pk}"
            fixed_sql.insert(Notice(key=key, user=user, due_at=due_at, **about), unless_present=True)


def turn_began(game: Game, user: User, first: bool, by_own_move: bool) -> None:
    if game.slow:
        delay = GRACE if user.seen_within(GRACE) and not first else timedelta()
        tell(game, [user], Kind.AGAIN if by_own_move else Kind.TURN, delay)
