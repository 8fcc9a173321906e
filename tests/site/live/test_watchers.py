"""A public table is drawn once for all who watch it, and their number is limited."""

from collections import Counter
from unittest import mock

import pytest

from games.consumers import page
from games.display import table, watchers
from games.services.live import relay, updates
from games.snapshot import Snapshot
from tests.support.play import duel
from tests.support.scenes import dealt, make
from tests.support.visits import waiting

pytestmark = pytest.mark.usefixtures("clock")


def watch(game, language="en", zone="UTC", token="token"):
    return watchers.render(Snapshot.load(game.pk).dumps(), watchers.Watcher(language, zone), token, elsewhere=0).html


def test_it_is_drawn_once_for_each_language_zone_and_move(ana, rui):
    game = dealt(ana, rui, public=True)
    with mock.patch.object(table, "render", wraps=table.render) as drawing:
        seen = [watch(game, *reader) for reader in [("en", "UTC"), ("pt-br", "UTC"), ("en", "Asia/Tokyo")] * 5]
        assert (drawing.call_count, len(set(seen))) == (3, 3)
        assert watch(make(game, rui, "draw")) not in seen


def test_each_watcher_gets_their_own_csrf_token(ana):
    game = waiting(ana, public=True)
    for token, written in (("first", "first"), ('"><b>', "&quot;&gt;&lt;b&gt;")):
        assert f'name="csrfmiddlewaretoken" value="{written}"' in watch(game, token=token)


def test_sockets_are_limited_for_a_person_for_visitors_and_in_all(monkeypatch, ana, rui):
    def admitted(user, tries):
        sockets = [page.PageSocket() for _ in range(tries)]
        for socket in sockets:
            socket.user = user
        return sum(socket.take_room() for socket in sockets)

    monkeypatch.setattr(page, "_open", Counter())
    monkeypatch.setattr(page, "MAX_SOCKETS", 2060)
    assert [admitted(None, 2001), admitted(ana, 51), admitted(rui, 50)] == [2000, 50, 10]


def test_a_screen_hears_first_and_watchers_last(ana, rui, monkeypatch, django_capture_on_commit_callbacks):
    game, sent, heard = duel(ana, rui), [], []
    monkeypatch.setattr(relay.here, "send", lambda *update: sent.append(update))
    with django_capture_on_commit_callbacks(execute=True):
        assert make(game, rui, "draw").on_turn == ana
    monkeypatch.setattr(relay, "put", lambda inbox, _message: heard.append(inbox))
    server = relay.Relay()
    for page_of in ("watcher", rui, ana):
        server.join(updates.watchers_group(game.pk), page_of)
    for user in (rui, ana):
        server.join(updates.user_group(user.pk), user)
    server.join(updates.screens_group(game.pk), "screen")
    server._deliver(*sent[-1])
    assert heard == ["screen", ana, rui, "watcher"]
