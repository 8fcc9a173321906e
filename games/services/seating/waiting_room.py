"""Tables before the deal: opening, inviting, sitting down, leaving and starting."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from games import engine
from games.models import Game, Invitation, Seat, Status
from games.services.notify import news
from games.services.play import clocks, turns
from games.services.play.lock import Table, locked
from games.services.refusals import Refused, Stale, hold_active, limit_rate

TABLES_AN_HOUR = 60
INVITATIONS_AN_HOUR = 100
# A fast game is dealt only when everyone has been seen this recently.
PRESENT = timedelta(minutes=3)


def open_table(
    host: User,
    size: int,
    turn_seconds: int,
    rules: engine.Rules = engine.HOUSE,
    *,
    public: bool = False,
    rated: bool = False,
    bots: tuple[str, ...] = (),
    guests: tuple[User, ...] = (),
) -> Game:
    with transaction.atomic():
        # Under the host's lock, so that simultaneous requests cannot all slip below the limit.
        hold_active(host)
        limit_rate(host.hosted.all(), TABLES_AN_HOUR, timedelta(hours=1), _("You can open %(most)d tables an hour."))
        preset = next((name for name, preset in engine.PRESETS.items() if preset == rules), "")
        game = Game.objects.create(
            host=host, size=size, turn_seconds=turn_seconds, options=asdict(rules), preset=preset, public=public,
            rated=rated,
        )  # fmt: skip
        Seat.objects.create(game=game, user=host)
        with locked(game.pk) as table:
            for level in bots:
                _seat_bot(table, level)
            for guest in guests:
                _invite(table, host, guest)
            _carry_on(table)
            return table.game


def invite(table: Table, sender: User, name: str) -> None:
    table.seat_of(sender)
    _invite(table, sender, find_player(name))
    _save(table)


def find_player(name: str) -> User:
    user = User.named(name)
    if user is None or not user.is_active:
        raise Refused(_("There is no player called “%(name)s”.") % {"name": name})
    return user


def _invite(table: Table, sender: User, guest: User) -> None:
    _need_free_seat(table.game, table.seats)
    names = {"name": guest}
    if guest in table.people:
        raise Refused(_("%(name)s is already at this table.") % names)
    if not guest.is_active or _clashes(table.seats, guest):
        raise Refused(_("%(name)s cannot be invited to this table.") % names)
    if was_removed(table.game.pk, guest):
        _let_back(table, sender, guest)
    if table.game.invitations.filter(user=guest).exists():
        raise Refused(_("%(name)s has already been invited. You can still send them the link.") % names)
    too_many = _("You can send %(most)d invitations an hour.")
    limit_rate(sender.invitations_sent.all(), INVITATIONS_AN_HOUR, timedelta(hours=1), too_many)
    Invitation.objects.create(game=table.game, user=guest, sender=sender)
    news.tell(table.game, [guest], news.Kind.INVITED)


def _let_back(table: Table, sender: User, guest: User) -> None:
    game = table.game
    if game.host_id != sender.pk:
        raise Refused(_("%(name)s was removed from this table. Only the host can invite them again.") % {"name": guest})
    game.former_seats.filter(user=guest).update(removed=False)
    game.invitations.filter(user=guest).delete()
    game.notices.filter(user=guest).delete()  # so that they hear of it again


def sit(table: Table, user: User) -> None:
    if user in table.people:  # a double click
        return
    hold_active(user)
    need_welcome(table.game, table.seats, user)
    table.seats.append(Seat.objects.create(game=table.game, user=user))
    table.game.invitations.filter(user=user).update(open=False, declined=False)
    table.game.former_seats.filter(user=user).delete()
    _carry_on(table)


def need_welcome(game: Game, seats: Sequence[Seat], user: User | None) -> None:
    """Refuses, with the reason, unless this person or visitor could take a seat now."""
    if user and was_removed(game.pk, user):
        raise Refused(_("The host removed you from this table."))
    _need_free_seat(game, seats)
    if user and _clashes(seats, user):
        raise Refused(_("You cannot join this table."))


def decline(table: Table, user: User) -> None:
    if table.game.invitations.filter(user=user, open=True).update(open=False, declined=True):
        news.tell(table.game, [table.game.host], news.Kind.DECLINED)
        _save(table, user.pk)


def withdraw_invitation(table: Table, user: User) -> None:
    if table.game.invitations.filter(user=user, open=True).update(open=False):
        _save(table, user.pk)


def add_bot(table: Table, host: User, level: str) -> None:
    _need_host(table, host)
    _seat_bot(table, level)
    _carry_on(table)


def _seat_bot(table: Table, level: str) -> None:
    _need_free_seat(table.game, table.seats)
    if table.game.rated:
        raise Refused(_("A rated game is among people: it cannot have bots."))
    table.seats.append(Seat.objects.create(game=table.game, bot=level))


def remove(table: Table, host: User, seat_id: int | None) -> None:
    _need_host(table, host)
    for seat in table.seats:
        if seat.pk == seat_id and seat.user != host:
            news.tell(table.game, [seat.user] if seat.user else [], news.Kind.REMOVED)
            _free(table, seat, removed=True)
            return
    raise Stale(_("That seat is already free."))


def leave(table: Table, user: User) -> None:
    _need_waiting(table.game)
    seat = table.seat_of(user)
    heirs = [person for person in table.people if person != user]
    if not heirs:
        _put_away(table, news.Kind.CANCELLED, [])
        return
    if table.game.host_id == user.pk:
        table.game.host = heirs[0]
    _free(table, seat)


def _free(table: Table, seat: Seat, removed: bool = False) -> None:
    if seat.user and not seat.user.deleted:
        table.game.former_seats.create(user=seat.user, removed=removed, last_message=table.game.last_message)
    table.seats.remove(seat)
    seat.delete()
    table.game.ready_at = None
    # If the table fills again, its people should hear of it again.
    table.game.notices.filter(kind=news.Kind.READY).delete()
    _save(table, seat.user_id)


def cancel(table: Table, host: User) -> None:
    _need_host(table, host)
    _put_away(table, news.Kind.CANCELLED, [person for person in table.people if person != host])


def start(table: Table, host: User) -> None:
    _need_host(table, host)
    if len(table.seats) < engine.MIN_PLAYERS:
        raise Refused(_("A game needs at least two players."))
    _get_ready(table)


def attend(table: Table) -> None:
    """The sweep's visit to a waiting table."""
    absent = _absent(table)
    if table.game.ready_at and not absent:
        _get_ready(table)
    elif timezone.now() >= clocks.expires_at(table.game):
        _put_away(table, news.Kind.EXPIRED, table.people)
    else:
        # Whoever filled the table may have left by the time the others answer their mail.
        if table.game.ready_at and len(absent) < len(table.people):
            news.tell(table.game, absent, news.Kind.READY)
        table.reschedule()


def rematch(table: Table, user: User, only_join: bool = False) -> Game:
    """The first to ask opens a table and invites the rest; whoever asks after that is led to it."""
    table.seat_of(user)
    game = table.game
    if game.status != Status.FINISHED:
        raise Refused(_("This game is not over yet."))
    if game.rematch_id:
        with locked(game.rematch_id) as next_table:
            if next_table.game.status != Status.CANCELLED:
                sit(next_table, user)
                return next_table.game
    if only_join:
        raise Stale(_("That rematch was cancelled. You can ask for another."))
    guests: tuple[User, ...] = ()
    for person in table.people:
        # Two who have blocked each other would never both sit down, and the table would never fill.
        if person != user and person.is_active and person.avoided().isdisjoint(one.pk for one in (user, *guests)):
            guests += (person,)
    bots = tuple(seat.bot for seat in table.seats if seat.bot)
    if not guests and not bots:
        raise Refused(_("Nobody from this game is left to play."))
    size = 1 + len(guests) + len(bots)
    game.rematch = open_table(user, size, game.turn_seconds, game.rules, rated=game.rated, bots=bots, guests=guests)
    table.save()
    return game.rematch


def _clashes(seats: Sequence[Seat], user: User) -> bool:
    return not user.avoided().isdisjoint(seat.user_id for seat in seats)


def was_removed(game_id: str, user: User) -> bool:
    return user.former_seats.filter(game_id=game_id, removed=True).exists()


def knows_of(game_id: str, user: User) -> bool:
    """Whether this person has been invited to the table, or has sat at it. They need no link to sit down."""
    return user.invitations.filter(game_id=game_id).exists() or user.former_seats.filter(game_id=game_id).exists()


def _absent(table: Table) -> list[User]:
    return [] if table.game.slow else [person for person in table.people if not person.seen_within(PRESENT)]


def _carry_on(table: Table) -> None:
    if len(table.seats) == table.game.size:
        _get_ready(table)
    else:
        _save(table)


def _get_ready(table: Table) -> None:
    if absent := _absent(table):
        table.game.ready_at = table.game.ready_at or timezone.now()
        news.tell(table.game, absent, news.Kind.READY)
    else:
        turns.deal(table)
    _save(table)


def _put_away(table: Table, kind: news.Kind, people: list[User]) -> None:
    table.game.status, table.game.finished_at = Status.CANCELLED, timezone.now()
    news.tell(table.game, people, kind)
    _save(table)


def _save(table: Table, leaver: int | None = None) -> None:
    invitations = table.game.invitations.filter(open=True)
    guests = list(invitations.values_list("user_id", flat=True))
    if table.game.status != Status.WAITING:
        invitations.update(open=False)
    table.save(also_tell=[*guests, leaver] if leaver else guests)


def _need_waiting(game: Game) -> None:
    if game.status == Status.CANCELLED:
        raise Stale(_("This table has been closed."))
    if game.status == Status.FINISHED:
        raise Stale(_("Too late: this game is over."))
    if game.status != Status.WAITING:
        raise Stale(_("Too late: this game has already started."))


def _need_free_seat(game: Game, seats: Sequence[Seat]) -> None:
    _need_waiting(game)
    if len(seats) >= game.size:
        raise Stale(_("Too late: the last seat has been taken."))


def _need_host(table: Table, user: User) -> None:
    _need_waiting(table.game)
    if table.game.host_id != user.pk:
        raise Refused(_("Only the host can do that."))
