"""The sockets of a table, which they draw."""

from functools import lru_cache
from typing import Any

from django.conf import settings

from accounts.localize import reading_as
from accounts.models import User
from games import hooks
from games.display import table, watchers
from games.models import Game, Status
from games.services import access
from games.services.live import updates
from games.services.play import stand_ins
from games.services.players import own_games
from games.snapshot import Player, Snapshot

from .page import NOT_ALLOWED, PageSocket
from .roll_call import Answer, Beat
from .threads import batched, query

read_update = lru_cache(32)(Snapshot.loads)  # every socket at a table gets the same one


@batched
def _read(readers: list[tuple[str, User | None]]) -> list[tuple[Snapshot | None, int]]:
    """Each reader's table, and how many other games wait for them."""
    waiting = own_games.waiting_for_each({user.pk for _, user in readers if user})
    snapshots = Snapshot.load_all({game_id for game_id, _ in readers})
    return [(snapshots.get(game_id), len(waiting[user.pk] - {game_id}) if user else 0) for game_id, user in readers]


class TableSocket(PageSocket):
    """The socket of a table or its waiting room, which it draws for whoever is looking."""

    revision = -1
    stamp = ""
    elsewhere = 0  # games that wait for this person, other than this one
    my_turn = False
    me: Player | None = None
    looking = False
    stand_ins = False
    by_link = False
    leads_on = False  # it is a club's game, and over for this reader, though the others may play on

    @property
    def waiting(self) -> int:
        return self.elsewhere + 1 if self.my_turn else self.elsewhere

    async def open(self) -> None:
        await self.follow(self.scope["url_route"]["kwargs"]["game_id"])

    async def follow(self, game_id: str) -> None:
        self.game_id, self.csrf_token = game_id, self.scope["cookies"].get(settings.CSRF_COOKIE_NAME, "")
        # Listen first and read second, so that no move falls between the two.
        self.join(updates.watchers_group(self.game_id))
        snapshot = await self.read()
        if snapshot is None or not await self.may_watch(snapshot):
            await self.refuse(NOT_ALLOWED)
            return
        await self.accept()
        await self.show(snapshot)

    async def may_watch(self, snapshot: Snapshot) -> bool:
        if snapshot.public or access.is_seated(self.user, snapshot.players):  # most need no database
            return True
        return await query(access.may_watch, self.user, snapshot, snapshot.players)

    async def lead_on_if_finished(self) -> None:
        if self.leads_on:
            await self.lead_on(
                lambda user: next(filter(None, hooks.next_table(user, self.game_id, self.opened_at)), None)
            )

    async def read(self) -> Snapshot | None:
        snapshot, self.elsewhere = await _read((self.game_id, self.user))
        return snapshot

    async def heartbeat(self, beat: Beat) -> None:
        if not beat.visible:
            await self.look_away()
        came_back, self.looking = not self.looking, beat.visible
        # The roll call may be a second away, and by then a stand-in could have the seat.
        if self.user and self.me and self.looking and (self.me.held or (came_back and self.stand_ins)):
            await query(stand_ins.note_looking, self.game_id, self.user)
        await super().heartbeat(beat._replace(game_id=self.game_id, seat_in_view=self.seat_in_view))

    def seat_in_view(self) -> int | None:
        return self.me.seat_id if self.me and self.looking else None

    async def answer_heartbeat(self, beat: Beat, answer: Answer) -> None:
        if (answer.stamp, answer.waiting) == (self.stamp, self.waiting) and beat.stamp == self.stamp:
            await self.tell(waiting=self.waiting, elsewhere=self.elsewhere)
        else:
            await self.catch_up(beat.stamp)
        await self.lead_on_if_finished()

    async def has_closed(self) -> None:
        await self.look_away()

    async def look_away(self) -> None:
        # A tab that stays hidden says nothing, or it would overrule the one that is being looked at.
        if self.user and self.seat_in_view():
            self.looking = False
            await query(stand_ins.note_looking_away, self.game_id, self.user.pk)

    async def still_looking(self, message: dict[str, Any]) -> None:
        if seat_id := self.seat_in_view():
            await query(stand_ins.keep_looking, [seat_id])

    async def catch_up(self, stamp: object) -> None:
        if (snapshot := await self.read()) and snapshot.stamp != stamp:
            await self.show(snapshot)
        else:
            await self.tell(waiting=self.waiting, elsewhere=self.elsewhere)

    async def look_again(self, message: dict[str, Any]) -> None:
        await self.catch_up(self.stamp)

    async def game_changed(self, message: dict[str, Any]) -> None:
        if message["id"] != self.game_id:
            self.elsewhere = await query(self.count_waiting, self.game_id)
            await self.tell(waiting=self.waiting, elsewhere=self.elsewhere)
            await self.lead_on_if_finished()
        elif (snapshot := read_update(message["snapshot"])).revision > self.revision:
            await self.show(snapshot, message["snapshot"])

    async def show(self, snapshot: Snapshot, as_text: str = "") -> None:
        was_seated, self.me = self.me, snapshot.player(self.user)
        # The page of somebody who has just lost their seat then asks the site why.
        if (was_seated and not self.me) or not await self.may_watch(snapshot):
            await self.refuse(NOT_ALLOWED)
            return
        self.revision, finished = snapshot.revision, snapshot.status == Status.FINISHED
        if self.me:
            finished |= self.me.number in (snapshot.position or {}).get("gone_out", ())
            self.stamp, self.stand_ins = snapshot.stamp, snapshot.stand_ins
            self.my_turn = table.counts_as_waiting(snapshot, self.user)
            with reading_as(self.user, self.language):
                html = table.render(snapshot, self.user, self.csrf_token, self.elsewhere)
        else:
            watcher, as_text = watchers.Watcher.of(self.user, self.language, self.by_link), as_text or snapshot.dumps()
            elsewhere = self.elsewhere if finished else 0  # only the ending offers the reader's next game
            html, self.stamp = watchers.render(as_text, watcher, self.csrf_token, elsewhere)
        self.leads_on = finished and snapshot.club_id is not None
        await self.tell(version=snapshot.version, html=html, waiting=self.waiting)


class WatchSocket(TableSocket):
    """The socket of a link to watch. Whoever opens it is nobody here, even with a login or a seat."""

    by_link = True

    async def open(self) -> None:
        self.token = self.scope["url_route"]["kwargs"]["token"]
        if game_id := await query(Game.objects.filter(watch_token=self.token).values_list("pk", flat=True).first):
            await self.follow(game_id)
        else:
            await self.refuse(NOT_ALLOWED)

    async def session_user(self) -> None:
        return None

    async def may_watch(self, snapshot: Snapshot) -> bool:
        return bool(snapshot.watch_token == self.token)

    async def tell(self, **message: object) -> None:
        # The page may be that of somebody logged in, whose count of waiting games is not known here.
        message.pop("waiting", None)
        await super().tell(**message)
