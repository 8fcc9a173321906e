"""Links that open one turn of one game without logging in."""

from django.utils.crypto import constant_time_compare, salted_hmac

from accounts.links import site_link
from accounts.models import User
from games.models import Seat


def _signature(seat_id: int, turn_number: int, user: User) -> str:
    # A new password or address ends every link that was mailed before.
    signed = f"{seat_id}:{turn_number}:{user.pk}:{user.password}:{user.email}"
    return salted_hmac("turn-link", signed, algorithm="sha256").hexdigest()[:32]


def link(seat_id: int, turn_number: int, user: User) -> str:
    return site_link("turn_link", f"{seat_id}-{turn_number}-{_signature(seat_id, turn_number, user)}")


def read(token: str) -> tuple[Seat, int] | None:
    """The seat and turn number a genuine token names, whether or not that turn is still running."""
    seat_id, turn_number, signature = token.split("-")
    seat = Seat.objects.select_related("user").filter(pk=int(seat_id), user__is_active=True).first()
    if seat and seat.user and constant_time_compare(signature, _signature(seat.pk, int(turn_number), seat.user)):
        return seat, int(turn_number)
    return None
