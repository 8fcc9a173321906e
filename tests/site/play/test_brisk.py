import pytest
from django.test import Client

from games.models import Game
from tests.support.play import browser, collect, duel, log, look, post, send, soup, turn_path, words
from tests.support.scenes import DAY, arranged, dealt, make

pytestmark = pytest.mark.usefixtures("clock")
SENTENCE = "This table is brisk"
RUI = "red-7 red-8 red-9 blue-0"


@pytest.mark.parametrize(
    ("hand", "draw", "moves"),
    [
        ("blue-1 blue-2", "green-1", ["draw"]),
        ("blue-1 blue-2", "red-1 green-1", ["draw", "play"]),
        ("red-1 blue-2 blue-3", "green-1", ["play"]),
        ("red-1 red-2 blue-3", "green-1", []),
        ("wild blue-2 blue-3", "green-1", []),
    ],
)
def test_forced_moves_play_themselves_at_a_brisk_table_alone(ana, rui, hand, draw, moves):
    for brisk in (True, False):
        game = arranged(dealt(ana, rui, brisk=brisk), hand, RUI, draw=draw, turn=1)
        before = len(log(game))
        make(game, rui, "play", "red-7")
        assert log(game)[before + 1 :] == [(0, action, "order") for action in moves if brisk]


def test_a_player_can_choose_otherwise_and_go_back(ana, rui):
    game = arranged(dealt(ana, rui, brisk=True), "blue-1 blue-2", RUI, turn=1)
    post(ana, game, "orders")
    assert make(game, rui, "play", "red-7").on_turn == ana
    make(game, ana, "draw")
    assert not look(ana, game).select("#from-now-on")
    post(ana, game, "orders", default="")
    assert make(game, rui, "play", "red-8").on_turn == rui


@pytest.mark.parametrize(("kind", "ticked"), [("", ["brisk"]), ("live", ["stand_ins"])])
def test_the_form_ticks_what_suits_the_clock(ana, kind, ticked):
    page = soup(browser(ana).get(f"/games/new/?kind={kind}"))
    assert [box["name"] for box in page.select("[name=brisk][checked], [name=stand_ins][checked]")] == ticked


@pytest.mark.parametrize("fields", [{}, {"brisk": "on"}])
def test_only_a_request_that_asks_gets_a_brisk_table_and_the_invitation_says_so(clock, ana, rui, bia, fields):
    browser(ana).post("/games/new/", {"seats": 3, "turn_seconds": DAY, "invite": "Rui", "preset": "house", **fields})
    game = Game.objects.get()
    clock.run(minutes=30)
    [invitation] = collect()
    told = [invitation.body, browser(bia).get(f"/join/{game.token}/").text, browser(rui).get("/games/").text]
    assert [game.brisk, *(SENTENCE in " ".join(text.split()) for text in told)] == [bool(fields)] * 4
    assert not game.stand_ins


def test_the_lobbys_slow_button_sends_it(ana, rui):
    lobbies = [soup(browser(ana).get(f"/lobby/?pace={pace}")) for pace in ("live", "slow")]
    assert [len(lobby.select("form[action^='/lobby/play/'] [name=brisk]")) for lobby in lobbies] == [0, 1]
    browser(ana).post("/lobby/play/", {"pace": "slow", "brisk": "on"})
    assert Game.objects.get().brisk


def test_a_rematch_is_as_brisk_as_its_game(ana, rui):
    game = make(duel(ana, rui, brisk=True), rui, "resign")
    post(ana, game, "rematch")
    assert Game.objects.exclude(pk=game.pk).get().brisk


@pytest.mark.parametrize(
    ("hand", "draw", "moves", "order", "label"),
    [
        ("blue-1 blue-2", "green-1", [("draw", "")], "draw", "Draw when nothing fits"),
        ("blue-1 blue-2", "red-1", [("draw", ""), ("play", "red-1")], "play_drawn", "Play the card I drew"),
        ("red-1 blue-2 blue-3", "green-1", [("play", "red-1")], "play_only", "Play the only card that fits"),
    ],
)
def test_a_forced_move_by_hand_is_offered_as_an_order(ana, rui, hand, draw, moves, order, label):
    game = arranged(dealt(rui, ana), RUI, hand, draw=draw)
    for move in moves:
        send(ana, game, *move)
    page = look(ana, game)
    assert (words(page, "#from-now-on"), page.select_one("#from-now-on")["value"]) == (
        f"Do this for me from now on {label}",
        order,
    )
    post(ana, game, "orders", also=order)
    assert (game.seats.get(user=ana).orders, look(ana, game).select("#from-now-on")) == ([order], [])


def test_a_mail_link_offers_it_too(clock, ana, rui):
    game, reader = arranged(dealt(rui, ana), RUI, "red-1 blue-2 blue-3"), Client()
    clock.run(minutes=30)
    [link] = [turn_path(message) for message in collect() if message.to == [ana.email]]
    page = soup(reader.post(link, {"version": 0, "action": "play", "card": "red-1"}, follow=True))
    page = soup(reader.post(link, {"also": page.select_one("#from-now-on")["value"]}, follow=True))
    assert (game.seats.get(user=ana).orders, words(page, "#ordered")) == (["play_only"], "Done, for this game.")


def test_a_real_choice_is_not_offered_as_an_order(ana, rui):
    game = make(duel(ana, rui), rui, "play", "red-7")
    assert not look(rui, game).select("#from-now-on")
