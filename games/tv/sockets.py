"""The socket of a screen. It gets `html` and `sound`, and is closed when the screen has ended."""

from typing import Any

from games.consumers.page import NOT_ALLOWED, PageSocket
from games.consumers.roll_call import Beat
from games.consumers.table import read_update
from games.consumers.threads import query
from games.models import Status
from games.services.live import relay, updates
from games.snapshot import Snapshot

from . import display, pairing
from .models import Screen


class ScreenSocket(PageSocket):
    screen: Screen
    revision = -1

    async def session_user(self) -> None:
        """A screen is nobody, whoever is logged in to its browser."""

    async def open(self) -> None:
        self.token = self.scope["url_route"]["kwargs"]["secret"]
        if screen := await query(pairing.find, self.token):
            self.follow(screen)
            await self.accept()
            await self.catch_up()
        else:
            await self.refuse(NOT_ALLOWED)

    def follow(self, screen: Screen) -> None:
        self.screen, self.language = screen, display.language_of(screen, self.language)
        while self.joined:
            relay.here.leave(self.joined.pop(), self.inbox)
        self.join(screen.group, *([updates.screens_group(screen.game_id)] if screen.game_id else []))

    async def catch_up(self) -> None:
        if (screen := await query(pairing.find, self.token)) is None:
            await self.refuse(NOT_ALLOWED)
            return
        self.follow(screen)  # listen first and read second, so that no move falls between the two
        await self.tell(html=await query(self.read), sound=screen.sound)

    def read(self) -> str:
        snapshot = Snapshot.load(self.screen.game_id) if self.screen.game_id else None
        self.revision = snapshot.revision if snapshot else -1
        return display.draw(self.screen, snapshot, self.language)

    async def heartbeat(self, beat: Beat) -> None:
        await self.catch_up()

    async def look_again(self, message: dict[str, Any]) -> None:
        await self.catch_up()

    async def game_changed(self, message: dict[str, Any]) -> None:
        snapshot = read_update(message["snapshot"])
        if snapshot.id != self.screen.game_id or snapshot.revision <= self.revision:
            return
        seated = any(player.user_id == self.screen.user_id for player in snapshot.players)
        by_club = self.screen.game is not None and self.screen.game.club_id  # which tells when a member goes
        if snapshot.status == Status.PLAYING and (seated or by_club):
            self.revision = snapshot.revision
            await self.tell(html=display.draw_move(message["snapshot"], self.language), sound=self.screen.sound)
        else:
            await self.catch_up()
