"""A person's own games, as their lists ask for them. None costs more queries for a longer list."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import F, QuerySet

from accounts import fixed_sql
from accounts.models import User
from games import hooks
from games.models import Game, Invitation, Seat, Status

ACTIVE = (Status.WAITING, Status.PLAYING)
MOST_URGENT = (F("deadline").asc(nulls_last=True), "pk")


def waiting_for(user_id: int) -> QuerySet[Game]:
    """Games where it is this person's turn, the most urgent first. A try-out can always wait."""
    return Game.objects.filter(on_turn_id=user_id, tried_from=None).order_by(*MOST_URGENT)


def count_waiting(user_id: int, but: str = "") -> int:
    return len(waiting_for_each([user_id])[user_id] - {but})


def waiting_for_each(user_ids: Collection[int]) -> defaultdict[int, set[str]]:
    """The ids of the games that wait for each of these people."""
    # Fixed SQL, because every page asks this.
    sql = "SELECT on_turn_id, id FROM games_game WHERE on_turn_id IN ({}) AND tried_from IS NULL"
    waiting = defaultdict(set)
    for user_id, game_id in fixed_sql.fetch_for(sql, user_ids):
        waiting[user_id].add(game_id)
    return waiting


def games_of(user: User) -> QuerySet[Game]:
    """This person's games, with what the features note on each."""
    games = Game.objects.filter(seats__user=user).annotate(last_read=F("seats__last_read"))
    return games.annotate(**hooks.merged(hooks.game_list(user)))


def invitations_for(user: User) -> QuerySet[Invitation]:
    return user.invitations.filter(open=True).select_related("sender", "game__host").order_by("-game__created_at")


def recent_opponents(user: User, most: int = 8) -> list[User]:
    games = list(user.seats.order_by("-pk").values_list("game_id", flat=True)[:30])
    seats = Seat.objects.filter(game__in=games, user__is_active=True, number__isnull=False)
    seats = seats.exclude(user__in={user.pk, *user.avoided()}).select_related("user").order_by("-pk")
    return list(dict.fromkeys(seat.user for seat in seats if seat.user))[:most]


def company(users: Collection[User]) -> list[tuple[str, bool, int | None]]:
    """For each other seat at these people's unfinished games: the game, whether it is ready to deal, and who."""
    # Fixed SQL, because after a restart everybody arrives at once.
    return fixed_sql.fetch_for(
        "SELECT game.id, game.ready_at IS NOT NULL, other.user_id FROM games_seat mine "
        "JOIN games_game game ON game.id = mine.game_id "
        "LEFT JOIN games_seat other ON other.game_id = game.id AND other.id <> mine.id "
        f"WHERE mine.user_id IN ({{}}) AND game.status IN {tuple(status.value for status in ACTIVE)}",
        [user.pk for user in users],
    )
