"""All that is needed to draw a table for anybody, as plain data that an update can carry between servers.

It holds every hand and plan, so it never leaves the server: `display` takes one seat's view. It holds no seed.
"""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple, Self

from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic_core import from_json, to_json

from accounts import fixed_sql
from accounts.isolation import isolated, plain
from accounts.models import User
from accounts.presence import ONLINE
from games import hooks

from . import engine
from .models import BOT_NAMES, SLOW_CLOCK, Game, Seat, Status, bot_name
from .models.game import seats_with_people

RECAP_MOVES = 60
SPECTATOR_MOVES = 5
# The game's fields that a snapshot has just as they are.
_AS_STORED = (
    "id", "status", "revision", "version", "host_id", "size", "turn_seconds", "public", "rated", "practice",
    "tried_from", "original_id", "brisk", "stand_ins", "auto_uno", "token", "options", "seed_sha256",
    "position", "extensions", "last_message", "called", "last_round", "host_deals", "shared", "watch_token",
    "paused_by", "paced_by", "paced_version", "unscored", "gathering", "in_cup", "club_id",
)  # fmt: skip
_LOG = 'SELECT game_id, number, "by", events FROM games_loggedmove WHERE {} ORDER BY number'


def _seconds(moment: datetime | None) -> float:
    return moment.timestamp() if moment else 0


def moment(seconds: float) -> datetime | None:
    return datetime.fromtimestamp(seconds, UTC) if seconds else None


class Player(NamedTuple):
    seat_id: int
    number: int | None
    user_id: int | None
    username: str  # empty for a bot or a deleted account
    seat_name: str
    is_guest: bool
    has_owner: bool  # it is a bot's account
    avatar: Sequence[str]
    bot: str
    last_seen: float
    away_until: float
    misses: int
    last_move: int
    rating: int | None
    rating_change: int | None
    gone: bool  # suspended or deleted
    stand_in: bool  # it is their turn, and a stand-in will take it
    held: bool  # their seat, by a stand-in, until they are back at this live table
    handed_by: int | None  # the seat that called that stand-in, if one did
    overdue: bool  # it is their turn, and the others may call one
    bot_before: str
    bot_until: int
    plan: list[str]
    forced: str
    chair: int | None

    @classmethod
    def of(cls, seat: Seat) -> Self:
        user = seat.user if seat.user and not seat.user.deleted else None
        active = user if user and user.is_active else None
        return cls(
            seat_id=seat.pk,
            number=seat.number,
            user_id=seat.user_id,
            username=user.username if user else "",
            seat_name=plain(user) if user and user.owner_id else seat.name if user or seat.bot else "",
            is_guest=user is not None and user.is_guest,
            has_owner=user is not None and user.owner_id is not None,
            avatar=seat.avatar,
            bot=seat.bot,
            last_seen=_seconds(active.last_seen if active else None),
            away_until=_seconds(active.away_until if active else None),
            misses=seat.misses,
            last_move=seat.last_move,
            rating=seat.rating,
            rating_change=seat.rating_change,
            gone=seat.user is not None and active is None,
            stand_in=active is not None and seat.game.stand_in_moves_at(active) is not None,
            held=seat.held,
            handed_by=seat.handed_by if seat.held else None,
            overdue=seat.user_id == seat.game.on_turn_id and not seat.held and seat.game.kept_waiting,
            bot_before=seat.bot_before,
            bot_until=seat.bot_until,
            plan=seat.plan,
            forced=seat.forced,
            chair=seat.chair,
        )

    @property
    def name(self) -> str:
        """The name as `str(seat)` gives it, but in the language of whoever reads the snapshot."""
        if self.bot:
            return bot_name(self.bot, self.number, self.seat_name)
        return isolated(self.seat_name or (_("Guest") if self.is_guest else self.username)) or _("Deleted player")

    @property
    def level(self) -> str:
        """How well a bot plays, in words; empty for a person."""
        return str(BOT_NAMES.get(self.bot, ""))

    @property
    def online(self) -> bool:
        return time.time() - self.last_seen < ONLINE.total_seconds()

    @property
    def away(self) -> datetime | None:
        return moment(self.away_until) if self.away_until > time.time() else None


def _stamp(revision: int, stand_in: bool, online: Iterable[bool]) -> str:
    return f"{revision}-{stand_in:d}-" + "".join(f"{one:d}" for one in online)


def stamps_of(game_ids: Collection[str]) -> dict[str, str]:
    """Many games' stamps, from one query. Left out are those where time alone can call for a stand-in."""
    now = timezone.now()
    seats = Seat.objects.filter(game__in=game_ids).annotate(
        online=Q(user__is_active=True, user__deleted=False, user__last_seen__gt=now - ONLINE),
        may_call=Q(game__on_turn=F("user")) & (Q(game__turn_seconds=0) | Q(user__away_until__gt=now)),
    )
    tables, left_out = defaultdict(list), set()
    for game_id, revision, online, may_call in seats.values_list("game", "game__revision", "online", "may_call"):
        tables[game_id, revision].append(bool(online))
        if may_call:
            left_out.add(game_id)
    return {
        game_id: _stamp(revision, False, online)
        for (game_id, revision), online in tables.items()
        if game_id not in left_out
    }


def _left_out(rematch: Game, seats: Sequence[Seat]) -> list[int]:
    there = list(rematch.seats.values_list("user_id", flat=True))
    if rematch.status == Status.WAITING and len(there) < rematch.size:
        return list(rematch.former_seats.filter(removed=True).values_list("user_id", flat=True))
    return [seat.user_id for seat in seats if seat.user_id and seat.user_id not in there]


def _wins(game: Game, seats: Sequence[Seat]) -> list[int]:
    people = [seat.user_id for seat in seats if seat.user_id]
    wins = game.wins_between(people) if len(people) > 1 else {}
    return [wins.get(seat.user_id or 0, 0) for seat in seats] if wins else []


class Entry(NamedTuple):
    """A move of the log; number 0 is the first deal."""

    number: int
    by: str
    events: list[list[Any]]


def _recap_begins(game: Game, seats: Sequence[Seat]) -> int:
    # Go back to the player who moved by hand longest ago, and always as far as a spectator is shown. A shorter
    # list for spectators would reveal which moves were made by hand and which by standing orders.
    oldest = min([game.version - SPECTATOR_MOVES, *(seat.last_move for seat in seats if seat.user_id)])
    return max(0, oldest, game.version - RECAP_MOVES + 1)


def recent_moves(games: Collection[Game], seats: Mapping[str, Sequence[Seat]]) -> dict[str, list[Entry]]:
    """The end of each game's log, as far back as anybody's recap goes."""
    recent = {game.pk: [Entry(0, "", game.opening)] if game.position else [] for game in games}
    spans = [(game.pk, _recap_begins(game, seats[game.pk]), game.version) for game in games if game.position]
    log = fixed_sql.fetch_for(_LOG, spans, each="game_id = %s AND number BETWEEN %s AND %s", between=" OR ")
    for game_id, number, by, events in log:
        recent[game_id].append(Entry(number, by, from_json(events)))
    return recent


class Snapshot(NamedTuple):
    id: str
    status: str
    revision: int
    version: int
    host_id: int
    size: int
    turn_seconds: int
    public: bool
    rated: bool
    practice: bool
    tried_from: int | None
    original_id: str | None
    brisk: bool
    stand_ins: bool
    auto_uno: bool
    host_deals: bool
    shared: bool
    gathering: bool
    in_cup: bool
    club_id: str | None
    token: str
    watch_token: str | None
    ready: bool
    paused: bool
    paused_by: int | None
    paced_by: int | None
    paced_version: int | None
    unscored: bool
    options: dict[str, Any]
    seed_sha256: str
    position: dict[str, Any] | None
    deadline: float
    extensions: int
    last_message: int
    rematch_id: str | None
    left_out: list[int]  # the people who can no longer get a seat at the rematch
    invited: list[tuple[str, bool]]  # each who has no seat, and whether their invitation is still open
    let_in: list[tuple[str, str, float, float]]  # which guest, by whom and when; and when they took it back
    title: str
    extras: dict[str, Any]  # the features' own
    called: list[int]
    last_round: dict[str, Any] | None
    places: list[int]  # once it has finished, for each seat
    wins: list[int]  # then also each seat's, in all games of these people; empty for one person alone
    players: list[Player]
    recent: list[Entry]

    @classmethod
    def of(cls, game: Game, seats: Sequence[Seat], recent: Sequence[Entry] | None = None) -> Self:
        """The snapshot of a game that has been read. ``recent`` is from `recent_moves`, with any made since."""
        invited: list[tuple[str, bool]] = []
        if game.status == Status.WAITING:
            asked = game.invitations.filter(user__deleted=False).exclude(user__seats__game=game).select_related("user")
            invited = [(str(invitation.user), invitation.open) for invitation in asked.order_by("pk")]
        if recent is None:
            recent = recent_moves([game], {game.pk: seats})[game.pk]
        oldest = _recap_begins(game, seats)
        rematch = game.rematch if game.rematch and game.rematch.status != Status.CANCELLED else None
        return cls(
            **{name: getattr(game, name) for name in _AS_STORED},
            ready=game.ready_at is not None,
            paused=game.paused_at is not None,
            deadline=_seconds(game.deadline),
            rematch_id=rematch.pk if rematch else None,
            left_out=_left_out(rematch, seats) if rematch else [],
            invited=invited,
            let_in=[
                (str(seat), by.known_as, _seconds(seat.let_in_at), _seconds(seat.taken_back_at))
                for seat in seats
                if (by := seat.let_in_by)
            ],
            title=isolated(game.title),
            extras=hooks.merged(hooks.snapshot_extras(game, seats)),
            places=game.places() if game.status == Status.FINISHED else [],
            wins=_wins(game, seats) if game.status == Status.FINISHED and not game.in_cup else [],
            players=[Player.of(seat) for seat in seats],
            recent=[entry for entry in recent if entry.number >= oldest],
        )

    @classmethod
    def load(cls, game_id: str) -> Self | None:
        return cls.load_all([game_id]).get(game_id)

    @classmethod
    def load_all(cls, game_ids: Collection[str]) -> dict[str, Self]:
        # Read the games before their seats. The other way round, a deal in between would leave seats with no numbers.
        games = fixed_sql.find_all(Game, game_ids)
        seats = seats_with_people(games)
        recent = recent_moves(games, seats)
        return {game.pk: cls.of(game, seats[game.pk], recent[game.pk]) for game in games}

    def dumps(self) -> str:
        return to_json(self).decode()

    @classmethod
    def loads(cls, text: str) -> Self:
        *fields, players, recent = from_json(text)
        return cls._make([*fields, list(map(Player._make, players)), list(map(Entry._make, recent))])

    @property
    def rules(self) -> engine.Rules:
        return engine.Rules(**self.options)

    @property
    def stamp(self) -> str:
        """A mark that changes when a page needs redrawing: the game changed, or a player or stand-in came or went."""
        stand_in = any(player.stand_in or player.overdue for player in self.players)
        return _stamp(self.revision, stand_in, [player.online for player in self.players])

    @property
    def turn_number(self) -> int:
        return self.position["turn_number"] if self.position else 0

    @property
    def against_bots(self) -> bool:
        return sum(not player.bot for player in self.players) == 1

    @property
    def has_races(self) -> bool:
        """Whether people may cut in by hand: see `cut_ins.has_races`."""
        return self.turn_seconds < SLOW_CLOCK or self.against_bots

    def player(self, user: User | None) -> Player | None:
        return next((player for player in self.players if player.user_id == user.pk), None) if user else None

    def with_no_hidden_cards(self) -> Self:
        """A copy whose recent moves name no hidden card, not even those that the reader drew."""
        recent = [
            entry._replace(events=[engine.Event.from_json(event).seen_by(None).as_json() for event in entry.events])
            for entry in self.recent
        ]
        return self._replace(recent=recent)

    def view(self, seat: int | None) -> engine.View:
        assert self.position is not None
        state = engine.State.from_json(self.position, self.rules, seed="")
        return engine.view(state.but(cut_in_open=False) if state.cut_in_open and not self.has_races else state, seat)
