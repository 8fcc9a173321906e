"""Moves that are made together come to the same as moves made alone, and all else is left to the view."""

import json
from collections import Counter
from datetime import timedelta
from unittest import mock
from urllib.parse import urlencode

import pytest
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import OperationalError, connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import resolve

from accounts.models import User
from games import engine
from games.api.models import Event
from games.models import Game, LoggedMove, Seat
from games.notify.models import Delivery, Notice
from games.services.live import relay
from games.services.play import turns
from games.views import plain_moves
from tests.support.clubs import people
from tests.support.play import browser, change, duel, log, soup, stored
from tests.support.scenes import arranged, dealt, destinations, rules
from tests.support.visits import waiting
from unosite.web import together

TOKEN = "c" * 32
KEYS = ("id", "notice")  # which a transaction that is rolled back uses up


@pytest.fixture(autouse=True)
def _online(clock, ana, rui, monkeypatch):
    monkeypatch.setattr(together, "close_old_connections", lambda: None)  # it would close the test's
    User.objects.update(last_seen=clock.now)


def tap(user, game, headers=None, **fields):
    """A POST from a page's script, by default to draw."""
    path, session = f"/games/{game.pk}/move/", browser(user).session.session_key if user else ""
    body = urlencode({"version": stored(game).version, "action": "draw", "csrfmiddlewaretoken": TOKEN} | fields, True)
    sent = {
        "host": "uno.test",
        "origin": "http://uno.test",
        "cookie": f"{settings.SESSION_COOKIE_NAME}={session}; {settings.CSRF_COOKIE_NAME}={TOKEN}",
        "content-type": "application/x-www-form-urlencoded;charset=UTF-8",
        "content-length": str(len(body)),
        "x-live": "look",
    } | (headers or {})
    lines = [(name.encode(), value.encode()) for name, value in sent.items() if value]
    return {"type": "http", "method": "POST", "path": path, "headers": lines}, body.encode(), resolve(path)


def answers(*taps):
    return [response and response.status_code for response in together.respond(plain_moves.make, taps)]


def rows_written():
    return [
        sorted(
            map(repr, model.objects.values(*(one.name for one in model._meta.concrete_fields if one.name not in KEYS)))
        )
        for model in (Game, Seat, LoggedMove, Notice, Delivery, Event)
    ]


def test_games_played_together_end_as_they_do_alone(clock, monkeypatch, django_capture_on_commit_callbacks):
    everybody, updates = people(4), []
    User.objects.update(last_seen=clock.now)
    change(everybody[0], draw_order="always", has_tokens=True)
    destinations(everybody[1])
    dealt(*everybody[:2], rules=rules(hand_size=4, target=0))
    dealt(*everybody[1:], turn_seconds=60, rules=rules("official", hand_size=3))
    dealt(*everybody, rules=rules(hand_size=3, play_on=True))
    clients = {user.pk: browser(user) for user in everybody}
    monkeypatch.setattr(relay.here, "send", lambda groups, message: updates.append(json.dumps([groups, message])))

    def move_at_each_table(batched):
        games = list(Game.objects.exclude(on_turn=None).order_by("size"))
        moves = [(game, engine.legal_moves(game.state())[0].as_json() | {"version": game.version}) for game in games]
        taps = [tap(game.on_turn, game, **fields) for game, fields in moves]
        with django_capture_on_commit_callbacks(execute=True):
            statuses = answers(*taps) if batched else [None] * len(moves)
            for (game, fields), status in zip(moves, statuses, strict=True):
                assert status or clients[game.on_turn_id].post(f"/games/{game.pk}/move/", fields).url
        return statuses

    def outcome(batched):
        with transaction.atomic():
            statuses = Counter(status for _ in range(30) for status in move_at_each_table(batched))
            assert Game.objects.filter(status="finished").exists()
            rows = rows_written()
            transaction.set_rollback(True)
        told, updates[:] = sorted(updates), []
        return statuses, rows, told

    (_, *alone), (statuses, *batched) = outcome(False), outcome(True)
    assert statuses[204] > 5 * statuses[None] > 0
    assert all([*alone[0], alone[1]])
    assert batched == alone


def test_eight_moves_take_as_many_statements_as_two(ana, rui):
    taps, counts = [tap(rui, duel(ana, rui)) for _ in range(10)], []
    for some in (taps[:2], taps[2:]):
        with CaptureQueriesContext(connection) as queries:
            assert answers(*some) == [204] * len(some)
        own_writes = ("INSERT", "UPDATE") if connection.vendor == "sqlite" else ()  # it has no round trips to save
        counts.append(sum(not query["sql"].startswith(("SAVEPOINT", "RELEASE", *own_writes)) for query in queries))
    assert counts == [5 if connection.vendor == "sqlite" else 6] * 2


@pytest.mark.parametrize(
    "fault",
    [
        {"csrfmiddlewaretoken": "d" * 32},
        {"headers": {"origin": "http://elsewhere.test"}},
        {"headers": {"host": "elsewhere.test", "origin": ""}},
        {"headers": {"content-type": "application/x-www-form-urlencoded; a*=nonsense''%41"}},
        {"headers": {"x-forwarded-proto": "https"}},
        {"version": 7},
        {"version": "x"},
        {"action": "timeout"},
        {"action": "resign"},
        {"action": "play", "card": "blue-9"},
        {"action": "play", "card": "red-7", "count": 10**14},
        {"seat": 0},
        {"lay": "red-7"},
    ],
    ids=str,
)
def test_a_move_that_is_not_plain_is_left_untouched_and_the_others_are_made(ana, rui, fault):
    odd, plain = duel(ana, rui), duel(ana, rui)
    before = list(odd.seats.values()), Game.objects.filter(pk=odd.pk).values().get()
    assert answers(tap(rui, odd, **fault), tap(rui, plain)) == [None, 204]
    assert (list(odd.seats.values()), Game.objects.filter(pk=odd.pk).values().get()) == before
    assert (log(odd), log(plain)) == ([], [(1, "draw", "player")])


@pytest.mark.parametrize(
    "end",
    [
        lambda _: Session.objects.all().delete(),
        lambda now: Session.objects.update(expire_date=now),
        lambda _: Session.objects.update(session_data="forged"),
        lambda _: User.objects.update(is_active=False),
        lambda _: User.objects.update(password="another"),
        lambda now: User.objects.update(last_seen=now - timedelta(minutes=2)),
    ],
    ids=["logged out", "expired", "forged", "suspended", "new password", "not online"],
)
def test_only_somebody_who_is_logged_in_and_online_moves(ana, rui, clock, end):
    game = duel(ana, rui)
    sent = tap(rui, game)
    end(clock.now)
    assert (answers(sent), log(game)) == ([None], [])


def test_nobody_moves_for_another_or_before_the_deal(ana, rui, bia, clock):
    change(bia, last_seen=clock.now, password=rui.password)
    taps = [tap(user, duel(ana, rui)) for user in (None, ana, bia)] + [tap(ana, waiting(ana))]
    assert (answers(*taps), LoggedMove.objects.count()) == ([None] * 4, 0)


def test_a_site_on_https_takes_no_move_without_it(ana, rui, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert answers(tap(rui, duel(ana, rui))) == [None]


@pytest.mark.parametrize(
    "headers",
    [{"x-live": ""}, {"content-length": "2049"}, {"content-length": ""}, {"content-type": "multipart/form-data"}],
)
def test_only_a_scripts_small_form_is_offered(ana, rui, headers):
    game = duel(ana, rui)
    assert (together.suits(tap(rui, game)[0]), together.suits(tap(rui, game, headers)[0])) == (True, False)


def test_a_last_card_is_left_to_the_view_and_undoes_no_other_move(ana, rui):
    ending, plain = arranged(duel(ana, rui), "red-1 red-2", "red-7"), duel(ana, rui)
    assert answers(tap(rui, ending, action="play", card="red-7"), tap(rui, plain)) == [None, 204]


def test_a_plan_that_ends_a_game_leaves_the_whole_batch_to_the_view(ana, rui, caplog):
    plain, ending = duel(ana, rui), arranged(duel(ana, rui), "red-1", "blue-9 blue-0")
    ending.seats.filter(user=ana).update(plan=["red-1"])
    assert answers(tap(rui, plain), tap(rui, ending)) == [None, None]
    assert (LoggedMove.objects.count(), caplog.text) == (0, "")


@pytest.mark.parametrize(("failure", "status"), [(LookupError, None), (OperationalError, 503)])
def test_a_failure_undoes_the_whole_batch(ana, rui, monkeypatch, failure, status):
    taps, submit = [tap(rui, duel(ana, rui)) for _ in range(2)], turns.submit

    def fail_at_the_second(*move):
        submit(*move)
        if LoggedMove.objects.count() == 2:
            raise failure

    monkeypatch.setattr(turns, "submit", fail_at_the_second)
    assert (answers(*taps), LoggedMove.objects.count()) == ([status] * 2, 0)


def test_a_move_that_cannot_be_saved_says_so_in_its_players_language(ana, rui, monkeypatch):
    change(rui, language="pt-br")
    taps = [tap(user, duel(ana, rui), {"accept-language": "es"}) for user in (rui, ana)]
    monkeypatch.setattr(turns, "submit", mock.Mock(side_effect=OperationalError))
    responses = together.respond(plain_moves.make, taps)
    assert [soup(response).html["lang"] for response in responses] == ["pt-br", "es"]
    assert all("Content-Security-Policy" in response for response in responses)


def test_a_move_keeps_its_player_online_and_is_logged(ana, rui, clock, caplog, django_capture_on_commit_callbacks):
    game = duel(ana, rui)
    clock.jump(seconds=40)
    with django_capture_on_commit_callbacks(execute=True), caplog.at_level("INFO"):
        assert answers(tap(rui, game)) == [204]
    assert User.objects.get(last_seen=clock.now) == rui
    assert f"POST /games/{game.pk}/move/ 204" in caplog.text
