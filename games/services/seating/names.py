"""What each person is called at a table, or among any others."""

from collections.abc import Iterable, Sequence
from itertools import chain, count
from typing import Protocol

from django.utils.translation import gettext as _

from accounts.isolation import isolated, plain
from accounts.models import User
from accounts.names import same_name
from games.models import Game, Seat
from games.services.refusals import Refused


class Named(Protocol):
    """Somebody's place, whose `str()` is their name there."""

    @property
    def user_id(self) -> int | None: ...


def at_table(game: Game, seats: Iterable[Seat], user: User) -> str:
    # Among strangers, only a username is certain to be its owner's.
    return "" if game.among_strangers else among(seats, user)


def among(others: Iterable[Named], user: User) -> str:
    """Their shown name, made different from everybody else's there. Empty stands for their username."""
    wanted, theirs = user.shown_name or plain(user), [other for other in others if other.user_id != user.pk]
    if not _is_taken(wanted, theirs):
        return user.shown_name
    proved = user.with_username(wanted)
    if proved == wanted and not user.is_guest:
        proved = f"@{user.username}"
    return numbered(theirs, wanted) if _is_taken(proved, theirs) else proved


def numbered(others: Sequence[Named | str], name: str) -> str:
    """The name, with a number after it if one of the others has it."""
    ways = chain([name], (f"{name[:76]} {number}" for number in count(2)))
    return next(way for way in ways if not _is_taken(way, others))


def need_unused(others: Iterable[Named], name: str) -> None:
    """Refuse a name that somebody here has, so that whoever is typing it can choose how to tell them apart."""
    if _is_taken(name, others):
        taken = _("Somebody here is already called %(name)s. If that is not you, add a surname or a nickname.")
        raise Refused(taken % {"name": isolated(name)})


def _is_taken(name: str, others: Iterable[Named | str]) -> bool:
    return any(same_name(name, plain(other)) for other in others)
