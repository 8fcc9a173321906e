"""A game under its row lock. Whatever changes a game takes a `Table`, and only this module makes one."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _

from accounts import fixed_sql
from accounts.fixed_sql import held_writes
from accounts.models import User
from games import engine, hooks
from games.models import Game, Seat, Status
from games.models.game import seats_with_people
from games.services.live import updates
from games.services.refusals import Refused
from games.snapshot import Entry, Snapshot, recent_moves

from . import clocks


class NeedsItsOwnLock(Exception):
    """A game that is held among others has come to an ending, which would lock a club or ratings."""


class Table:
    def __init__(self, game: Game, seats: list[Seat], among_others: bool = False) -> None:
        self.game, self.seats, self.among_others = game, seats, among_others
        self.recent: list[Entry] | None = None  # the end of its log, if that has been read ahead
        self._stored = {field.attname: getattr(game, field.attname) for field in Game._meta.concrete_fields}

    @cached_property
    def state(self) -> engine.State:
        return self.game.state()

    @property
    def people(self) -> list[User]:
        return [seat.user for seat in self.seats if seat.user]

    @property
    def still_playing(self) -> list[User]:
        return [seat.user for seat in self.seats if seat.user and seat.number in self.state.playing]

    @property
    def on_turn(self) -> Seat | None:
        playing = self.game.status == Status.PLAYING
        return self.seats[self.state.turn] if playing and self.state.turn is not None else None

    def seat_of(self, user: User) -> Seat:
        for seat in self.seats:
            if seat.user_id == user.pk:
                return seat
        raise Refused(_("You have no seat at this table."))

    def reschedule(self) -> None:
        """Write the game, with the next moment at which the sweep must look at it."""
        self.game.due_at = clocks.due_at(self.game, self.on_turn)
        changed = {name: value for name, old in self._stored.items() if (value := getattr(self.game, name)) != old}
        if changed:
            fixed_sql.update(self.game, list(changed))
            self._stored |= changed

    def save(self, also_tell: Iterable[int] = ()) -> None:
        """Write the game and, once that is committed, show it on every open page."""
        # Standing orders are saved together with the move that set them off. If a save counted once, an opponent could
        # tell them from moves by hand by comparing the revision with the version, so each move counts.
        moves = self.game.version - self._stored["version"]
        self.game.revision += moves if moves and self._stored["status"] == Status.PLAYING else moves + 1
        new_status = self.game.status != self._stored["status"]
        went_out = _gone_out(self.game.position) != _gone_out(self._stored["position"])
        self.reschedule()
        if went_out and self.game.status == Status.PLAYING:
            hooks.went_out(self.game)
        snapshot = Snapshot.of(self.game, self.seats, self.recent)
        in_lobby = self.game.public and (new_status or self.game.status == Status.WAITING)
        updates.game_changed(snapshot, also_tell, in_lobby=in_lobby)
        hooks.table_saved(self.game, new_status)


def _gone_out(position: dict[str, Any] | None) -> list[int]:
    return position.get("gone_out", []) if position else []


@contextmanager
def locked(game_id: str) -> Iterator[Table]:
    """Hold the game's lock for one transaction: if the block raises, nothing has changed."""
    with held_writes.atomic():
        if (game := fixed_sql.find(Game, game_id, lock=True)) is None:
            raise Game.DoesNotExist(game_id)
        yield Table(game, game.seats_with_people())


@contextmanager
def locked_together(game_ids: Collection[str]) -> Iterator[list[Table]]:
    """Hold, for one transaction, those of these games that nobody else holds. Take no other lock in it."""
    with held_writes.atomic():
        games = fixed_sql.find_all(Game, game_ids, lock=True, skip_locked=True)
        seats = seats_with_people(games)
        tables = [Table(game, seats[game.pk], among_others=True) for game in games]
        if len(tables) > 1:  # a single one reads these later, along with its writes
            recent = recent_moves(games, seats)
            for table in tables:
                table.recent = recent[table.game.pk]
            hooks.read_ahead([user for table in tables for user in table.people])
        yield tables
