"""Heartbeats are looked up together."""

import asyncio
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext

from accounts import presence
from accounts.models import User
from games.consumers import roll_call, table
from games.consumers.roll_call import Answer, Beat, look_up, write_down
from games.models import Seat
from games.snapshot import Snapshot, stamps_of
from tests.support.clubs import people
from tests.support.play import browser, change, duel
from tests.support.scenes import dealt, make
from tests.support.visits import waiting

pytestmark = pytest.mark.usefixtures("clock")


def beat_of(user, game, visible=True):
    seat_id = game.seats.get(user=user).pk if visible else None
    return Beat(None, "", visible, user, browser(user).session.session_key, game.pk, lambda: seat_id)


def test_many_heartbeats_take_as_many_queries_as_two(clock):
    everybody = people(12)
    games = [duel(*everybody[place : place + 2]) for place in range(0, 12, 2)]
    beats = [beat_of(user, games[place // 2]) for place, user in enumerate(everybody)]
    for user in everybody:
        user.last_seen = clock.now - timedelta(seconds=30)
    counts, answers = [], []
    for some in (beats[:2], beats[2:]):
        with CaptureQueriesContext(connection) as queries:
            write_down(some)
            answers += look_up(some)
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert answers == [
        Answer(user, place % 2, Snapshot.load(games[place // 2].pk).stamp) for place, user in enumerate(everybody)
    ]
    assert set(User.objects.values_list("last_seen", flat=True)) == {clock.now}
    assert not Seat.objects.filter(in_view_until=None).exists()


def test_a_hidden_page_writes_nothing_and_somebody_who_comes_is_announced_once(ana, rui):
    game, came = duel(ana, rui), []

    def note(users, **_):
        came.extend(users)

    presence.arrived.connect(note)
    for _ in range(2):
        write_down([beat_of(ana, game), beat_of(ana, game), beat_of(rui, game, visible=False)])
    assert came == [ana]
    assert list(User.objects.exclude(last_seen=None)) == [ana]
    assert game.seats.get(in_view_until=None).user == rui


@pytest.mark.parametrize(
    "end",
    [
        lambda _: Session.objects.all().delete(),
        lambda now: Session.objects.update(expire_date=now),
        lambda _: User.objects.update(is_active=False),
        lambda _: User.objects.update(password="another"),
    ],
    ids=["logged out", "expired", "suspended", "new password"],
)
def test_a_login_that_has_ended_is_not_renewed(ana, rui, clock, end):
    beat = beat_of(ana, duel(ana, rui))
    assert look_up([beat])[0].login == ana
    end(clock.now)
    assert look_up([beat])[0].login is None


def test_the_stamps_are_the_tables_own_or_are_left_to_a_closer_look(ana, rui, bia, clock):
    away, suspended = people(2)
    plain = [waiting(ana, size=3), make(duel(rui, ana), ana, "draw"), dealt(ana, rui, suspended, bots=["casual"])]
    plain += [make(duel(ana, rui, turn_seconds=0), ana, "resign"), duel(away, bia)]
    others = [duel(ana, rui, turn_seconds=0), duel(bia, away)]
    change(away, away_until=clock.now + timedelta(days=9), stand_in_after=0)
    User.objects.update(last_seen=clock.now)
    User.objects.filter(pk=suspended.pk).update(is_active=False)
    User.objects.filter(pk=rui.pk).update(last_seen=clock.now - presence.ONLINE)
    assert stamps_of([game.pk for game in plain + others]) == {game.pk: Snapshot.load(game.pk).stamp for game in plain}


def test_heartbeats_are_answered_together_while_a_write_hangs_and_a_failure_is_told_to_each(monkeypatch):
    sizes = []

    async def query(function, beats):
        if function is write_down:
            await asyncio.Event().wait()
        sizes.append(len(beats))
        if len(sizes) == 2:
            raise OperationalError
        return [Answer(None, 0, None)] * len(beats)

    async def heard():
        roll, inbox, kinds = roll_call.RollCall(), asyncio.Queue(), []
        for count in (1, 3, 1):
            for _ in range(count):
                roll.add(Beat(inbox, "", True, None, None))
            kinds += [(await inbox.get())["type"] for _ in range(count)]
        return kinds

    monkeypatch.setattr(roll_call, "query", query)
    monkeypatch.setattr(roll_call, "SECONDS_APART", 0)
    monkeypatch.setattr(roll_call, "_PATIENCE_SECONDS", 0)
    assert (asyncio.run(heard()), sizes) == (["roll.called", *["roll.failed"] * 3, "roll.called"], [1, 3, 1])


def test_coming_back_to_a_table_with_stand_ins_does_not_wait_for_the_roll_call(ana, rui, monkeypatch):
    async def query(function, *args):
        function(*args)

    monkeypatch.setattr(table, "query", query)
    monkeypatch.setattr(roll_call.here, "add", lambda _beat: None)
    game, socket = duel(ana, rui, turn_seconds=30, stand_ins=True), table.TableSocket()
    socket.user, socket.game_id, socket.stand_ins, socket.me = rui, game.pk, True, Snapshot.load(game.pk).player(rui)
    with pytest.raises(StopIteration):
        socket.heartbeat(beat_of(rui, game)).send(None)
    assert game.seats.get(in_view_until=None).user == ana
