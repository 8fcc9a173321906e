"""The questions that lists and profiles ask. None costs more queries for a longer list."""

from statistics import median
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Prefetch, Q, QuerySet, Sum

from accounts.models import User
from games.models import SLOW_CLOCK, Game, Invitation, Rating, Seat, Status
from unosite import fixed_sql

from . import chat

ACTIVE = (Status.WAITING, Status.PLAYING)


def with_seats(games: QuerySet[Game]) -> QuerySet[Game]:
    return games.prefetch_related(Prefetch("seats", Seat.objects.select_related("user", "user__rating")))


def waiting_for(user_id: int) -> QuerySet[Game]:
    """Games where it is this person's turn, the most urgent first."""
    return Game.objects.filter(on_turn_id=user_id).order_by("deadline", "pk")


def count_waiting(user_id: int, but: str = "") -> int:
    """Every page and every heartbeat asks this."""
    return int(
        fixed_sql.fetch("SELECT count(*) FROM games_game WHERE on_turn_id = %s AND id <> %s", user_id, but)[0][0]
    )


def games_of(user: User) -> QuerySet[Game]:
    """With ``unread`` set where the chat holds something new for this person."""
    news = chat.unblocked(user).filter(game=OuterRef("pk"), pk__gt=OuterRef("last_read"))
    games = Game.objects.filter(seats__user=user).annotate(last_read=F("seats__last_read"))
    return with_seats(games.annotate(unread=Exists(news)))


def invitations_for(user: User) -> QuerySet[Invitation]:
    return user.invitations.filter(open=True).select_related("sender", "game__host").order_by("-game__created_at")


def public_games(
    user: User | None, status: Status, pace: str = "", preset: str = "", rated: str = ""
) -> QuerySet[Game]:
    """Newest first. A filter left empty takes any."""
    # `__in`, because SQLite will not use the index for a bare boolean column.
    games = Game.objects.filter(public__in=[True], status=status)
    if pace:
        games = games.filter(Q(turn_seconds__lt=SLOW_CLOCK) if pace == "live" else Q(turn_seconds__gte=SLOW_CLOCK))
    if preset:
        games = games.filter(preset="" if preset == "custom" else preset)
    if rated:
        games = games.filter(rated=rated == "yes")
    if user and (avoided := user.avoided()):
        games = games.exclude(seats__user__in=avoided)
    if user and status == Status.WAITING:
        games = games.exclude(pk__in=user.former_seats.filter(removed=True).values("game_id"))
    if status == Status.WAITING:
        games = games.filter(ready_at=None)
    return games.order_by("-created_at")


def recent_opponents(user: User, most: int = 8) -> list[str]:
    games = list(user.seats.order_by("-pk").values_list("game_id", flat=True)[:30])
    seats = Seat.objects.filter(game__in=games, user__is_active=True, number__isnull=False)
    names = seats.exclude(user__in={user.pk, *user.avoided()}).order_by("-pk").values_list("user__username", flat=True)
    return list(dict.fromkeys(names))[:most]


def company(user: User) -> list[tuple[str, bool, int]]:
    """For each person at this person's unfinished games: the game, whether it is ready to deal, and who."""
    # Fixed SQL, because after a restart everybody arrives at once.
    return fixed_sql.fetch(
        "SELECT game.id, game.ready_at IS NOT NULL, other.user_id FROM games_seat mine "
        "JOIN games_game game ON game.id = mine.game_id JOIN games_seat other ON other.game_id = game.id "
        "WHERE mine.user_id = %s AND game.status IN (%s, %s) AND other.user_id IS NOT NULL",
        user.pk,
        *(status.value for status in ACTIVE),
    )


def leaders() -> QuerySet[Rating]:
    """By rating, with provisional players after the rest."""
    rated = Rating.objects.filter(games__gt=0, user__is_active=True).select_related("user")
    return rated.alias(new=Q(games__lt=Rating.PROVISIONAL_GAMES)).order_by("new", "-mu", "pk")


def career(user: User) -> dict[str, Any]:
    finished = user.seats.filter(game__status=Status.FINISHED)
    totals = finished.aggregate(
        games=Count("pk"),
        wins=Count("pk", filter=Q(won=True)),
        taken=Sum("turns_taken", default=0),
        missed=Sum("turns_missed", default=0),
    )
    replies = finished.exclude(reply_seconds=None).order_by("-pk").values_list("reply_seconds", flat=True)[:50]
    ratings = finished.exclude(rating=None).order_by("-game__rated_at").values_list("rating", "rating_change")[:200]
    history = [(rating, change) for rating, change in ratings if rating is not None and change is not None][::-1]
    turns = totals["taken"] + totals["missed"]
    return totals | {
        "missed_percent": round(100 * totals["missed"] / turns) if turns else None,
        "reply_seconds": round(median(seconds or 0 for seconds in replies)) if replies else None,
        "ratings": [history[0][0] - history[0][1], *(rating for rating, _ in history)] if history else [],
    }


def head_to_head(user: User, other: User) -> dict[str, int]:
    shared = user.seats.filter(game__status=Status.FINISHED, game__seats__user=other).values("game_id")
    return Seat.objects.filter(game__in=shared).aggregate(
        games=Count("pk", filter=Q(user=user)),
        mine=Count("pk", filter=Q(user=user, won=True)),
        theirs=Count("pk", filter=Q(user=other, won=True)),
    )
