"""How a view asks to be served. The server reads it before the view has a thread."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from django.http import HttpRequest

View = TypeVar("View", bound=Callable[..., Any])
Together = Callable[[Sequence[HttpRequest]], Sequence[HttpRequest]]


class Lane(NamedTuple):
    """Threads that a kind of request queues for, so that it holds up no move."""

    name: str
    threads: int


HEAVY = Lane("heavy", 16)  # for views that may wait for `services.heavy`


@dataclass(frozen=True)
class Served:
    """Decorates a view with how it is served."""

    lane: Lane | None = None
    beats_a_deadline: bool = False  # a POST that arrives in time counts, however long it then waits
    takes_an_upload: bool = False
    is_a_players_link: bool = False  # whoever opens it is a player, logged in or not
    needs_no_session: bool = False
    may_be_held: bool = False  # see `live.holding`
    # Is given first the POSTs of scripts that wait at one moment, with no session or user. Those it returns get a 204.
    # POSTs to one address then take turns, so no batch has two.
    together: Together | None = None

    def __call__(self, view: View) -> View:
        vars(view)["served"] = self
        return view
