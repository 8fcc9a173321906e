"""Heartbeats are looked up and written down together, so that their queries do not grow with their number."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from typing import NamedTuple

from accounts import presence, sessions
from accounts.models import User
from games import snapshot
from games.services.live import relay
from games.services.play import stand_ins
from games.services.players import own_games

from .threads import query

logger = logging.getLogger(__name__)

SECONDS_APART = 1  # a page waits five for its answer
_PATIENCE_SECONDS = 1.5
_MOST_AT_ONCE = 500


class Beat(NamedTuple):
    """A heartbeat, with what its socket knows."""

    inbox: relay.Inbox
    stamp: object
    visible: bool
    user: User | None
    session_key: str | None  # if the login is due for a check
    game_id: str | None = None
    seat_in_view: Callable[[], int | None] = lambda: None  # asked late, since the page may be hidden by then


class Answer(NamedTuple):
    login: User | None  # read afresh, if it was due for a check and stands
    waiting: int
    stamp: str | None  # the table's own, unless that takes a closer look


def write_down(beats: Sequence[Beat]) -> None:
    """Note who is here, and which tables they have in view."""
    try:
        presence.touch_all([beat.user for beat in beats if beat.user and beat.visible])
        stand_ins.keep_looking([seat_id for beat in beats if (seat_id := beat.seat_in_view())])
    except Exception:
        logger.exception("heartbeats could not be written down")


def look_up(beats: Sequence[Beat]) -> list[Answer]:
    """Find what each heartbeat needs for its answer."""
    logins = sessions.users_of([beat.session_key or "" for beat in beats])
    waiting = own_games.waiting_for_each({beat.user.pk for beat in beats if beat.user})
    stamps = snapshot.stamps_of({beat.game_id for beat in beats if beat.game_id})
    return [
        Answer(
            login=login,
            waiting=len(waiting[beat.user.pk]) if beat.user else 0,
            stamp=stamps.get(beat.game_id or ""),
        )
        for beat, login in zip(beats, logins, strict=True)
    ]


class RollCall:
    """Answers a heartbeat at once if the last was a while ago, and otherwise with the others of that second."""

    def __init__(self) -> None:
        self.beats: list[Beat] = []
        self.unwritten: dict[relay.Inbox, Beat] = {}  # each page's latest
        self.calling: asyncio.Task[None] | None = None
        self.writing: asyncio.Task[None] | None = None

    def add(self, beat: Beat) -> None:
        self.beats.append(beat)
        if self.calling is None or self.calling.done():
            self.calling = asyncio.create_task(self._call())

    async def _call(self) -> None:
        while self.beats:
            beats, self.beats = self.beats[:_MOST_AT_ONCE], self.beats[_MOST_AT_ONCE:]
            await self._write(beats)
            await self._answer(beats)
            if len(beats) < _MOST_AT_ONCE:
                await asyncio.sleep(SECONDS_APART)

    async def _write(self, beats: list[Beat]) -> None:
        # A write can be held up, and pages that got no answer meanwhile would all connect again.
        self.unwritten |= {beat.inbox: beat for beat in beats}
        if self.writing is None or self.writing.done():
            self.writing = asyncio.create_task(query(write_down, list(self.unwritten.values())))
            self.unwritten = {}
            await asyncio.wait([self.writing], timeout=_PATIENCE_SECONDS)

    async def _answer(self, beats: list[Beat]) -> None:
        try:
            for beat, answer in zip(beats, await query(look_up, beats), strict=True):
                relay.put(beat.inbox, {"type": "roll.called", "beat": beat, "answer": answer})
        except Exception:
            logger.exception("sockets were closed because their heartbeats could not be answered")
            for beat in beats + self.beats:
                relay.put(beat.inbox, {"type": "roll.failed"})
            self.beats = []


here = RollCall()
