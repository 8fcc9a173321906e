"""Stores news for people, in the transaction that gives cause for it. Whether to send it is decided later."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.db.models import Model, Q
from django.utils import timezone

from accounts import fixed_sql
from accounts.models import User
from games import hooks
from games.models import Game

from .models import Delivery, Notice

Kind = Notice.Kind

ABOUT_A_TURN = (Kind.AGAIN, Kind.TURN, Kind.REMINDER, Kind.WARNING)  # in rising urgency
# Somebody seen this recently gets this long to move before they are mailed about their turn.
GRACE = timedelta(minutes=5)
# What may be queued anew. One that was tried and given up may have arrived, and a channel would show it twice.
NOT_POSTED = Q(sent_at=None, sending=False) & (Q(attempts=0) | Q(due_at__isnull=False))
_READ_AHEAD = "destination_ids"


def tell(game: Game, users: Iterable[User], kind: Kind, mail_delay: timedelta = timedelta()) -> None:
    """Queue news of a game for these people: each kind once a turn by each way, and before the deal once."""
    about = {"kind": kind, "game": game, "turn_number": game.turn_number, "version": game.version}
    mail_at = timezone.now() + mail_delay if game.slow or kind not in ABOUT_A_TURN else None
    for user in users:
        if user.deleted or game.practice:
            continue
        key = _key(game, user, kind)
        # Whoever has just moved can see that they move again.
        destinations = [] if kind == Kind.AGAIN else _destinations_of(user)
        if mail_at or destinations:
            fixed_sql.insert(Notice(key=key, user=user, due_at=mail_at, **about), unless_present=True)
        if destinations:
            notice = Notice.objects.get(key=key)
            for destination in destinations:
                fixed_sql.insert(Delivery(user=user, notice=notice, destination_id=destination), unless_present=True)


def tell_one(user: User, kind: Kind, delay: timedelta = timedelta(), **about: Model) -> None:
    """Queue news that is about one `webhook`, `claim` or `cup_news`, and no game."""
    due_at, [number] = timezone.now() + delay, (row.pk for row in about.values())
    notice = user.notices.create(key=f"{kind}:{number}:{user.pk}", kind=kind, due_at=due_at, **about)
    for destination in _destinations_of(user):
        user.deliveries.create(notice=notice, destination_id=destination, due_at=due_at)


def _key(game: Game, user: User, kind: Kind) -> str:
    return f"{kind}:{game.pk}:{game.turn_number}:{user.pk}"


def _destinations(users: Iterable[User]) -> defaultdict[int, list[int]]:
    """List the ids of each one's destinations, in fixed SQL since every move asks."""
    sql = "SELECT user_id, id FROM games_destination WHERE user_id IN ({}) AND url <> ''"
    found = defaultdict(list)
    for user_id, pk in fixed_sql.fetch_for(sql, {user.pk for user in users}):
        found[user_id].append(pk)
    return found


def read_ahead(users: Sequence[User]) -> None:
    """Note their destinations on these instances, which last for one transaction, to spare `tell` a query each."""
    found = _destinations(users)
    for user in users:
        vars(user)[_READ_AHEAD] = found[user.pk]


def _destinations_of(user: User) -> list[int]:
    return vars(user)[_READ_AHEAD] if _READ_AHEAD in vars(user) else _destinations([user])[user.pk]


def turn_began(game: Game, user: User, first: bool, by_own_move: bool) -> None:
    mail_delay = GRACE if user.seen_within(GRACE) and not first else timedelta()
    tell(game, [user], Kind.AGAIN if by_own_move else Kind.TURN, mail_delay)


def urgency(game: Game) -> Kind:
    """Say which kind of news the running turn calls for by now."""
    return (Kind.TURN, Kind.REMINDER, Kind.WARNING)[game.reminders]


def announce_waiting_turns(user: User, links_ended: bool = False) -> None:
    """Queue news of each turn that waits for somebody who may have just become reachable, or responsible.

    What has reached them is not repeated, except for a mail whose link has ended.
    """
    now = timezone.now()
    untold = Q(sent_at=None, sending=False)
    not_coming_soon = Q(due_at=None) | Q(due_at__gt=now + GRACE) | ~Q(error="")
    for game in user.turns.filter(practice=False):
        if game.stand_in_moves_at(user):
            continue
        tell(game, [user], urgency(game))
        key, again = _key(game, user, urgency(game)), {"due_at": now, "attempts": 0, "error": ""}
        if game.slow:
            mail = Notice.objects.filter(Q() if links_ended else untold & not_coming_soon, key=key)
            mail.update(sent_at=None, sending=False, **again)
        # No join: PostgreSQL would then not judge again a row that a sender has leased this instant.
        Delivery.objects.filter(NOT_POSTED, notice__in=Notice.objects.filter(key=key)).update(due_at=now)
        hooks.turn_waits(game, user)
