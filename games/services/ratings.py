"""Ratings, by OpenSkill's Plackett-Luce model."""

from collections.abc import Iterator, Sequence

from django.db import transaction
from django.utils import timezone
from openskill.models import PlackettLuce

from games import engine
from games.models import Game, Rating, Seat, Status

_MODEL = PlackettLuce()


def places(state: engine.State) -> list[int]:
    """Each seat's place, from 0: the winner, then by match score, then by fewest points in hand; resigned last."""
    keys = [
        (2, 0, 0) if seat in state.out else (seat != state.winner, -state.scores[seat], engine.points(hand))
        for seat, hand in enumerate(state.hands)
    ]
    return [sorted(keys).index(key) for key in keys]


def rate(game: Game, seats: Sequence[Seat]) -> None:
    """Rate a game that has just ended, in the transaction that ends it. The caller saves the game."""
    if not game.rated or game.rated_at or any(seat.bot for seat in seats) or game.state().winner is None:
        return
    _update(game, seats)
    # Taken under the ratings' locks, so that a rebuild meets each person's games in the same order.
    game.rated_at = timezone.now()


def _update(game: Game, seats: Sequence[Seat]) -> None:
    people = sorted(seat.user_id for seat in seats if seat.user_id)
    Rating.objects.bulk_create([Rating(user_id=user_id) for user_id in people], ignore_conflicts=True)
    by_user = {rating.pk: rating for rating in Rating.objects.select_for_update().filter(pk__in=people).order_by("pk")}
    ratings = [by_user[seat.user_id] for seat in seats]
    teams = [[_MODEL.rating(rating.mu, rating.sigma)] for rating in ratings]
    results = _MODEL.rate(teams, ranks=[float(place) for place in places(game.state())])
    for seat, rating, (result,) in zip(seats, ratings, results, strict=True):
        before = rating.points
        if not (seat.stood_in and result.mu > rating.mu):
            rating.mu, rating.sigma = result.mu, result.sigma
        rating.games += 1
        seat.rating, seat.rating_change = rating.points, rating.points - before
    Rating.objects.bulk_update(ratings, ["mu", "sigma", "games"])
    Seat.objects.bulk_update(seats, ["rating", "rating_change"])


def rebuild() -> Iterator[Game]:
    """Work every rating out again from the finished games, in one transaction, yielding each as it is done."""
    with transaction.atomic():
        fresh = Rating()
        Rating.objects.update(mu=fresh.mu, sigma=fresh.sigma, games=0)
        games = Game.objects.filter(status=Status.FINISHED, rated_at__isnull=False).order_by("rated_at", "pk")
        for game in games.prefetch_related("seats").iterator(500):
            _update(game, list(game.seats.all()))
            yield game
