"""A game, its seats and its log."""

import secrets
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any, NoReturn

from django.db import models
from django.db.models import Count, Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import avatars, fixed_sql
from accounts.isolation import isolated
from accounts.models import DrawOrder, User, new_token
from games import engine
from games.bots import MEMORY_MOVES
from games.bots.orders import BRISK, CUT_IN

# From these clocks up, a game has turn mail, and respects sleeping hours.
SLOW_CLOCK = 3600
SLEEPY_CLOCK = 4 * 3600

MAX_TITLE_LENGTH = 40
MAX_EXTENSIONS = 3  # of one turn
MAX_MISSES = 3  # in a row; the last resigns the seat
MAX_PAUSES, MAX_PACE_CHANGES = 20, 10  # by one player in one game
LONGEST_PAUSE = timedelta(days=7)

# With the sweep's own beat this comes to about a second: quick, yet a watcher can follow.
BOT_PAUSE = timedelta(seconds=0.6)
# At a live table, the time that people have to cut in before a bot, an order or a plan moves.
CUT_IN_PAUSE = timedelta(seconds=3)
# An early stand-in lets somebody who has just looked in take the turn themselves.
STAND_IN_COURTESY = timedelta(minutes=2)
# With no clock, how long a table stands still before the others may hand the seat on turn to a stand-in.
HAND_OVER_AFTER = timedelta(minutes=1)


def new_id() -> str:
    """A random id, too long to guess, because the address is all that guards a shared replay."""
    return "".join(secrets.choice("abcdefghijkmnpqrstuvwxyz23456789") for _ in range(12))


BOT_NAMES = {"random": _("Random bot"), "casual": _("Casual bot"), "strong": _("Strong bot")}


def bot_name(level: str, number: int | None, given: str = "") -> str:
    """A bot's name. One that was given none is named after its seat, and until the deal after its level."""
    return given or (str(BOT_NAMES[level]) if number is None else list(avatars.BOTS)[number])


class Status(models.TextChoices):
    WAITING = "waiting"
    PLAYING = "playing"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class Door(models.TextChoices):
    """What the link of a table or a club does for a newcomer, from the most open to the least."""

    OPEN = "open"
    ASK = "ask"
    CLOSED = "closed"


class By(models.TextChoices):
    """Who or what made a move."""

    PLAYER = "player"
    ORDER = "order"
    PLAN = "plan"
    BOT = "bot"
    STAND_IN = "stand_in"
    SITE = "site"


class Game(models.Model):
    id = models.CharField(primary_key=True, max_length=12, default=new_id, editable=False)
    status = models.CharField(max_length=9, choices=Status, default=Status.WAITING)
    host = models.ForeignKey(User, models.PROTECT, related_name="hosted")
    title = models.CharField(max_length=MAX_TITLE_LENGTH, blank=True)  # the host's words
    size = models.PositiveSmallIntegerField()
    turn_seconds = models.PositiveIntegerField()  # 0: no clock
    public = models.BooleanField(default=False)
    rated = models.BooleanField(default=False)
    practice = models.BooleanField(default=False)  # against a bot, with the clock out of sight and no news
    brisk = models.BooleanField(default=False)  # forced moves play themselves
    stand_ins = models.BooleanField(default=False)  # at a live table, they hold the seats of those who have gone
    auto_uno = models.BooleanField(default=False)  # the site calls UNO for everybody, so nobody can be caught
    host_deals = models.BooleanField(default=False)  # a full table waits, so that the host can choose the pairs
    shared = models.BooleanField(default=False)  # anyone with the link may watch the replay
    on_screen = models.BooleanField(default=False)  # a shared screen shows it
    token = models.CharField(max_length=32, unique=True, default=new_token)
    door = models.CharField(max_length=6, choices=Door, default=Door.OPEN)
    watch_token = models.CharField(max_length=32, unique=True, null=True, blank=True)  # of its link to watch
    rematch = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    club = models.ForeignKey("Club", models.PROTECT, null=True, blank=True, related_name="games", db_index=False)
    gathering = models.BooleanField(default=False)  # for whoever comes; the club did not deal it, and does not count it
    in_cup = models.BooleanField(default=False)  # others wait for its result, so it has no pause and no rematch
    calls = models.BooleanField(default=False)  # the club's members were called to it
    # A try-out's first moves, up to this one, are those of an upload or of the original.
    tried_from = models.PositiveIntegerField(null=True, blank=True)
    original = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+", db_index=False)

    # With the log, these replay the game for ever.
    format = models.PositiveSmallIntegerField(default=engine.FORMAT)
    options = models.JSONField()
    preset = models.CharField(max_length=8, blank=True)  # empty when the options match neither
    seed = models.CharField(max_length=64, blank=True)
    seed_sha256 = models.CharField(max_length=64, blank=True)

    position = models.JSONField(null=True, blank=True)
    opening = models.JSONField(default=list)  # the events of the first deal
    called = models.JSONField(default=list)  # the seats that have called UNO for their one card
    last_round = models.JSONField(null=True, blank=True)  # in a match: its last `move`, `top` card and `hands`
    version = models.PositiveIntegerField(default=0)  # moves in the log
    revision = models.PositiveIntegerField(default=0)  # changes of any kind that an open page should show
    last_message = models.PositiveBigIntegerField(default=0)

    # The running turn.
    on_turn = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="turns")
    turn_started_at = models.DateTimeField(null=True, blank=True)
    deadline = models.DateTimeField(null=True, blank=True)
    sleep = models.CharField(max_length=80, blank=True)  # as it was when the turn began, so a change cannot extend it
    reminders = models.PositiveSmallIntegerField(default=0)
    extensions = models.PositiveSmallIntegerField(default=0)
    cut_in_until = models.DateTimeField(null=True, blank=True)  # at a live table: until then only people move

    # A paused game waits for nobody: it has no `on_turn` and no `deadline`.
    paused_at = models.DateTimeField(null=True, blank=True)
    paused_by = models.PositiveSmallIntegerField(null=True, blank=True)  # a seat's number
    time_left = models.DurationField(null=True, blank=True)  # of the turn, not counting sleep
    resumed_version = models.PositiveIntegerField(null=True, blank=True)  # at the end of its latest long pause

    # The latest change of pace.
    paced_by = models.PositiveSmallIntegerField(null=True, blank=True)  # a seat's number; empty: the site
    paced_version = models.PositiveIntegerField(null=True, blank=True)
    other_seconds = models.PositiveIntegerField(null=True, blank=True)  # its clock when it was last live, or slow

    unscored = models.BooleanField(default=False)  # it was left with no clock, or a cup stopped it
    due_at = models.DateTimeField(null=True, blank=True)  # when the sweep next has something to do here
    created_at = models.DateTimeField(default=timezone.now)
    ready_at = models.DateTimeField(null=True, blank=True)  # since then it waits for the absent, or the host's Deal
    started_at = models.DateTimeField(null=True, blank=True)
    moved_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    rated_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name = _("game")
        verbose_name_plural = _("games")
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="game_due"),
            models.Index(fields=["public", "status", "-created_at"], name="game_lobby"),
            models.Index(fields=["rated_at"], condition=Q(rated_at__isnull=False), name="game_rated"),
            models.Index(fields=["club", "status", "finished_at"], condition=Q(club__isnull=False), name="game_club"),
        ]

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("game", args=[self.id])

    @classmethod
    def opened_by(cls, host: User) -> models.QuerySet["Game"]:
        """The tables that this person opened themselves."""
        return host.hosted.filter(Q(club=None) | Q(gathering=True))

    @property
    def rules(self) -> engine.Rules:
        return engine.Rules(**self.options)

    @property
    def slow(self) -> bool:
        return self.turn_seconds >= SLOW_CLOCK

    @property
    def cuts_in_by_order(self) -> bool:
        """Whether cutting in is a standing order here. By hand, a slow clock would reward whoever is awake."""
        return self.slow and bool(self.options.get("jump_in"))

    @property
    def among_strangers(self) -> bool:
        """Whether the table is public or rated, and so needs an account and shows usernames."""
        return self.public or self.rated

    @property
    def counts_in_club(self) -> str | None:
        """The id of the club that dealt it as one of its own games, which those of Play now and of cups are not."""
        return None if self.gathering or self.in_cup else self.club_id

    @property
    def takes_a_watch_link(self) -> bool:
        """Whether a link to watch can be made. A public table needs none, and a try-out holds other people's moves."""
        return not self.public and self.tried_from is None and self.status in (Status.WAITING, Status.PLAYING)

    def state(self) -> engine.State:
        assert self.position is not None
        return engine.State.from_json(self.position, self.rules, self.seed)

    @property
    def turn_number(self) -> int:
        return self.position["turn_number"] if self.position else 0

    def events_seen_by(self, seat: int | None, version: int) -> list[engine.Event]:
        """Read as much of the log, up to that version, as a bot is given."""
        recent = self.log.filter(number__range=(version - MEMORY_MOVES + 1, version)).values_list("events", flat=True)
        entries = [self.opening, *recent] if version < MEMORY_MOVES else list(recent)
        return [engine.Event.from_json(event).seen_by(seat) for events in entries for event in events]

    def places(self) -> list[int]:
        state, resigned = self.state(), []
        if len(state.out) > 1:
            resigned = [move["seat"] for move in self.log.filter(move__action="resign").values_list("move", flat=True)]
        return engine.places(state, resigned)

    def wins_between(self, people: Sequence[int]) -> dict[int, int]:
        """Each one's wins in the games of just these people, up to this one."""
        earlier = Game.objects.filter(seats__user=people[0], status=Status.FINISHED, finished_at__lte=self.finished_at)
        games = Seat.objects.filter(game__in=earlier).order_by().values("game")
        games = games.annotate(everybody=Count("user"), these=Count("user", filter=Q(user__in=people)))
        same = games.filter(everybody=len(people), these=len(people)).values("game")
        winners = Counter(Seat.objects.filter(game__in=same, won=True).values_list("user", flat=True))
        return {person: winners[person] for person in people}

    def stand_in_moves_at(self, user: User) -> datetime | None:
        """When a stand-in will take the running turn; ``None`` if it is not this person's, or is theirs to play."""
        if self.on_turn_id != user.pk or not user.is_active:
            return None
        assert self.turn_started_at is not None
        assert self.moved_at is not None
        at = self.deadline
        if user.stand_in_after is not None:
            not_before = [self.turn_started_at + timedelta(seconds=user.stand_in_after), self.moved_at + BOT_PAUSE]
            if user.last_seen:
                not_before.append(user.last_seen + STAND_IN_COURTESY)
            at = min(at, max(not_before)) if at else max(not_before)
        return at if at and user.away_at(at) else None

    @property
    def kept_waiting(self) -> bool:
        """Whether a table with no clock has waited so long for a person that a stand-in may be called."""
        if self.turn_seconds or self.paused_at or not (self.on_turn_id and self.turn_started_at and self.moved_at):
            return False
        return timezone.now() >= max(self.turn_started_at, self.moved_at) + HAND_OVER_AFTER

    def seats_with_people(self) -> list["Seat"]:
        return seats_with_people([self])[self.pk]


class Seat(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="seats")
    number = models.PositiveSmallIntegerField(null=True, blank=True)  # drawn at the deal
    chair = models.PositiveSmallIntegerField(null=True, blank=True)  # before it, with teams: 0 pairs with 1, 2 with 3
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="seats")
    bot = models.CharField(max_length=8, blank=True)  # its level
    name = models.CharField(max_length=80, blank=True)  # at this table; empty: a person's username
    orders = models.JSONField(null=True, blank=True)  # empty: the person's default
    forced = models.CharField(max_length=10, blank=True)  # the order that would have made their last move by hand
    plan = models.JSONField(default=list, blank=True)  # as `bots.plans` writes it
    held = models.BooleanField(default=False)  # by a stand-in, until its player is back at the table
    handed_by = models.PositiveSmallIntegerField(null=True, blank=True)  # while held: the seat that called the stand-in
    # Somebody who arrived late has the seat of the bot of this name, which made its moves up to that one.
    bot_before = models.CharField(max_length=80, blank=True)
    bot_until = models.PositiveIntegerField(default=0)
    # Who last moved this seat to another browser, and when. Nothing that its holder does can erase that.
    let_in_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    let_in_at = models.DateTimeField(null=True, blank=True)
    taken_back_at = models.DateTimeField(null=True, blank=True)
    misses = models.PositiveSmallIntegerField(default=0)  # in a row
    pauses = models.PositiveSmallIntegerField(default=0)
    pace_changes = models.PositiveSmallIntegerField(default=0)
    last_move = models.PositiveIntegerField(default=0)  # the last one made by hand
    last_read = models.PositiveBigIntegerField(default=0)  # in the chat
    in_view_until = models.DateTimeField(null=True, blank=True)  # it holds back notices and stand-ins

    # Written when the game ends.
    won = models.BooleanField(default=False)
    stood_in = models.BooleanField(default=False)
    turns_taken = models.PositiveIntegerField(default=0)
    turns_missed = models.PositiveIntegerField(default=0)
    reply_seconds = models.PositiveIntegerField(null=True, blank=True)  # the median
    rating = models.IntegerField(null=True, blank=True)
    rating_change = models.IntegerField(null=True, blank=True)

    class Meta:
        ordering = ["number", "id"]
        constraints = [
            models.UniqueConstraint(fields=["game", "user"], name="one_seat_each"),
            models.UniqueConstraint(fields=["game", "number"], name="one_player_a_seat"),
        ]

    def __str__(self) -> str:
        return (isolated(self.name) or str(self.user)) if self.user else bot_name(self.bot, self.number, self.name)

    @property
    def avatar(self) -> avatars.Avatar:
        return self.user.avatar if self.user else avatars.BOTS.get(str(self), avatars.BOT)

    def standing_orders(self) -> list[str]:
        if self.orders is not None:
            return list(self.orders)
        if not self.user:
            return []
        draws = self.user.draw_order == DrawOrder.ALWAYS or (self.user.draw_order == DrawOrder.SLOW and self.game.slow)
        first = BRISK if self.game.brisk else ["draw"] if draws else []
        cuts_in = [CUT_IN] if self.user.cuts_in and self.game.cuts_in_by_order else []
        return list(dict.fromkeys([*first, *self.user.other_orders, *cuts_in]))


def seats_with_people(games: Iterable[Game]) -> dict[str, list[Seat]]:
    """Each game's seats with their people, as by `select_related("user")` but in fixed SQL, since every move asks."""
    sql = (
        f"SELECT {fixed_sql.columns(Seat)}, {fixed_sql.columns(User)} FROM games_seat "
        "LEFT JOIN accounts_user ON accounts_user.id = user_id WHERE game_id IN ({}) ORDER BY number, games_seat.id"
    )
    by_id, split = {game.pk: game for game in games}, len(Seat._meta.concrete_fields)
    seats: dict[str, list[Seat]] = {game_id: [] for game_id in by_id}
    for row in fixed_sql.fetch_for(sql, by_id):
        seat = fixed_sql.instance(Seat, row[:split])
        seat.game, seat.user = by_id[seat.game_id], fixed_sql.instance(User, row[split:]) if seat.user_id else None
        seats[seat.game_id].append(seat)
    return seats


class LoggedMove(models.Model):
    """One entry of a game's append-only log. Numbers count from 1, so the last one is the game's version."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="log", db_index=False)
    number = models.PositiveIntegerField()
    move = models.JSONField()
    events = models.JSONField()  # kept so that a recap needs no replay
    by = models.CharField(max_length=8, choices=By)
    at = models.DateTimeField()
    waited = models.PositiveIntegerField(null=True, blank=True)  # seconds, when a person ended their turn by hand
    turn_number = models.PositiveIntegerField()  # in which it was made

    class Meta:
        verbose_name = _("move")
        verbose_name_plural = _("moves")
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["game", "number"], name="one_move_a_number")]

    def __str__(self) -> str:
        return f"{self.game_id} #{self.number}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("The log is append-only.")
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("The log is append-only.")


def played_ones(games: models.QuerySet[Game]) -> models.QuerySet[Game]:
    """The games that count: those in which a person chose a move, by hand or in a plan."""
    # By the seat and not the log, which has the resignation of a deleted account as its player's move.
    by_hand = Seat.objects.filter(game=OuterRef("pk"), last_move__gt=0)
    return games.filter(Exists(by_hand) | Exists(LoggedMove.objects.filter(game=OuterRef("pk"), by=By.PLAN)))


def was_played(game_id: str) -> bool:
    return played_ones(Game.objects.filter(pk=game_id)).exists()
