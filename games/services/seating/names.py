"""What each person is called at a table."""

from collections.abc import Iterable
from itertools import chain, count

from django.utils.translation import gettext as _

from accounts.models import User
from accounts.names import name_key
from games.models import Game, Seat
from games.services.refusals import Refused


def at_table(game: Game, seats: Iterable[Seat], user: User) -> str:
    """For `Seat.name`: their shown name, made different from everybody else's there."""
    if game.among_strangers:  # only a username is certain to be its owner's
        return ""
    wanted, taken = user.shown_name or str(user), _taken(seats, user)
    if name_key(wanted) not in taken:
        return user.shown_name
    numbered = (f"{wanted} {number}" for number in count(2))
    ways = numbered if user.is_guest else chain([f"{wanted} (@{user.username})"], numbered)
    return next(way for way in ways if name_key(way) not in taken)


def need_unused(seats: Iterable[Seat], name: str) -> None:
    """For somebody who is typing their name just now, and can best say how to tell them apart."""
    if name_key(name) in _taken(seats, None):
        taken = _(
            "Somebody at this table is already called %(name)s. If that is you, open your personal link, or ask "
            "whoever invited you for a new one. If not, add a surname or a nickname."
        )
        raise Refused(taken % {"name": name})


def _taken(seats: Iterable[Seat], but: User | None) -> set[str]:
    return {name_key(str(seat)) for seat in seats if but is None or seat.user_id != but.pk}
