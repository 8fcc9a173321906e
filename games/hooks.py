"""What the core announces and asks. Features listen in their `listeners.py`, so the core imports none of them.

A hook is a plain call of each listener, in the order of `apps.FEATURES`, and in the caller's transaction.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any, Generic, Literal, ParamSpec, TypeVar

if TYPE_CHECKING:
    from django.http import HttpRequest

    from accounts.models import User

    from .models import Game, Seat
    from .services.play.lock import Table
    from .snapshot import Snapshot

P = ParamSpec("P")
R = TypeVar("R")
Facts = dict[str, Any]
News = Literal[
    "invited", "declined", "removed", "ready", "passed", "held", "resigned", "placed", "over", "expired", "cancelled",
    "idle", "resumed", "called", "latecomer",
]  # fmt: skip


class Hook(Generic[P, R]):
    def __init__(self) -> None:
        self.listeners: list[Callable[P, R]] = []

    def listen(self, listener: Callable[P, R]) -> Callable[P, R]:
        self.listeners.append(listener)
        return listener

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> list[R]:
        return [listener(*args, **kwargs) for listener in self.listeners]


def merged(answers: Iterable[Facts]) -> Facts:
    return {name: value for facts in answers for name, value in facts.items()}


# At a table, under its lock.
news: Hook[[Game, Iterable[User], News], None] = Hook()  # for these people
news_outdated: Hook[[Game, Facts], None] = Hook()  # of that `kind`, or for that `user`
turn_began: Hook[[Game, User, bool, bool], None] = Hook()  # whether it is the first, and came by their own move
time_runs_low: Hook[[Game, User], None] = Hook()
seats_forfeited: Hook[[Game, Sequence[Seat]], None] = Hook()  # by missing turns
went_out: Hook[[Game], None] = Hook()  # somebody did, and the others play on
game_ended: Hook[[Table], None] = Hook()
table_saved: Hook[[Game, bool], None] = Hook()  # whether its status changed
read_ahead: Hook[[Sequence[User]], None] = Hook()  # what `turn_began` needs of these people, at many tables

# A person.
turn_waits: Hook[[Game, User], None] = Hook()  # for somebody who has just become reachable, or responsible
looked_away: Hook[[str, int], None] = Hook()  # from that game
preferences_changed: Hook[[User, set[str]], None] = Hook()
person_merged: Hook[[User, User], None] = Hook()  # a guest, into that account
person_leaving: Hook[[User], None] = Hook()  # the site; may come twice
person_erased: Hook[[User], None] = Hook()
person_exported: Hook[[User], Facts] = Hook()

# Time. A listener for what is due does a little, and answers whether there is more.
due_live: Hook[[datetime], bool] = Hook()
due: Hook[[datetime], bool] = Hook()
time_credited: Hook[[datetime, datetime], None] = Hook()  # lost since when; by when everybody can be back
tidy: Hook[[datetime], None] = Hook()

# Questions.
may_watch: Hook[[User, str], bool] = Hook()  # that private game, without a seat
keeps_out: Hook[[Game, User], bool] = Hook()  # of that table, and so of its rematch
rematch_terms: Hook[[Game], Facts] = Hook()  # more fields for that game's rematch
wants_rematch: Hook[[Game], Iterable[User]] = Hook()  # who else is to be invited to it
have_met: Hook[[User, User], bool] = Hook()
acquaintances: Hook[[User], Iterable[tuple[str, int]]] = Hook()  # whom they know away from a table: names and ids
plays_on_elsewhere: Hook[[Snapshot, int | None], bool] = Hook()  # so needs no rematch; it must not ask the database
next_table: Hook[[User, str, datetime], str | None] = Hook()  # where a club's game that is over for them leads
table_name: Hook[[Snapshot, User], str] = Hook()
remarks: Hook[[Snapshot, User], list[str]] = Hook()  # on how it ended for this person

# What features add to a snapshot, to the query for a list of games, and to a page's context.
snapshot_extras: Hook[[Game, Sequence[Seat]], Facts] = Hook()
game_list: Hook[[User], Facts] = Hook()
every_page: Hook[[HttpRequest], Facts] = Hook()
my_games_page: Hook[[HttpRequest], Facts] = Hook()
invitation_page: Hook[[HttpRequest, Game], Facts] = Hook()
table_page: Hook[[HttpRequest, Snapshot, Seat | None], Facts] = Hook()
game_page: Hook[[HttpRequest, str], Facts] = Hook()  # a table's or a replay's

# The templates that `{% slot "name" %}` includes.
slots: defaultdict[str, list[str]] = defaultdict(list)


def fill(**templates: str) -> None:
    for slot, template in templates.items():
        slots[slot].append(template)
