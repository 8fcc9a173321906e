"""Playing one turn from a mail, without logging in."""

import pytest
from django.test import Client

from tests.support.play import browser, change, collect, duel, log, reason, soup, stored, turn_path, words
from tests.support.scenes import arranged, make, rules

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
def game(ana, rui):
    return duel(ana, rui, rules=rules(target=100))


@pytest.fixture
def link(game, clock):
    clock.run()
    return turn_path(collect()[0])


@pytest.fixture
def reader():
    return Client(enforce_csrf_checks=True)


def play(reader, link, card, version=0):
    return reader.post(link, {"version": version, "action": "play", "card": card}, follow=True)


def test_the_link_shows_my_turn_and_opening_it_changes_nothing(game, rui, link, reader):
    response = reader.get(link, {"version": 0, "action": "draw"})
    page = soup(response)
    assert [card["data-card"] for card in page.select("#hand [data-card]")] == ["blue-0", "blue-9", "red-7", "red-8"]
    assert page.select_one("#move")["action"] == link
    assert "no-store" in response["Cache-Control"]
    rui.refresh_from_db()
    assert (log(game), rui.last_seen) == ([], None)


def test_a_post_makes_the_move_and_the_link_dies_with_the_turn(game, ana, link, reader):
    assert words(soup(play(reader, link, "red-7")), "main h1") == "Your move is made"
    make(game, ana, "draw")  # it is Rui's turn again, but another one
    for response in (reader.get(link), play(reader, link, "red-8", version=2)):
        assert response.status_code == 410
        assert "data-card" not in response.text
    assert "data-card" not in reader.get(link, {"moved": "again"}).text
    assert log(game) == [(1, "play", "player"), (0, "draw", "player")]


def test_the_link_dies_at_a_timeout(link, reader, clock):
    clock.run(days=1)
    assert reader.get(link).status_code == 410


def test_the_link_lasts_through_a_draw_and_the_play_that_follows(game, link, reader):
    arranged(game, "blue-1", "blue-2 blue-3", draw="red-9")
    assert reader.post(link, {"version": 0, "action": "draw"}).url == link
    play(reader, link, "red-9", version=1)
    assert stored(game).state().top == "red-9"


def test_a_refused_move_shows_the_turn_again_with_the_reason(game, link, reader):
    assert [play(reader, link, *move).status_code for move in [("blue-9", 0), ("red-7", 5), ("red-7", "")]] == [
        422,
        409,
        422,
    ]
    for fields, why in [
        ({"action": "resign"}, "Log in to resign."),
        ({"action": "timeout"}, "That is not a move in this game."),
        ({"action": "draw", "seat": 0}, "You can move only for your own seat."),
    ]:
        assert reason(reader.post(link, {"version": 0, **fields})) == why
    assert log(game) == []


def test_the_link_opens_nothing_else(game, link, reader):
    assert not soup(reader.get(link)).select("#chat, #resign, [data-socket]")
    play(reader, link, "red-7")
    for path in (f"/games/{game.pk}/", "/games/", "/settings/"):
        assert reader.get(path).url.startswith("/accounts/login/")


def test_a_link_altered_in_any_part_is_no_link(game, ana, link, reader):
    seat, turn, signature = link.split("/")[2].split("-")
    for token in (
        f"{game.seats.get(user=ana).pk}-{turn}-{signature}",
        f"{seat}-2-{signature}",
        f"{seat}-{turn}-{'0' * 32}",
    ):
        assert reader.get(f"/turn/{token}/").status_code == 404


@pytest.mark.parametrize("fields", [{"password": "another"}, {"email": "new@example.org"}, {"is_active": False}])
def test_a_new_password_or_address_or_a_suspension_ends_the_link(rui, link, reader, fields):
    change(rui, **fields)
    assert reader.get(link).status_code == 404


def test_its_owner_logged_in_gets_the_whole_table(game, rui, link):
    assert browser(rui).get(link).url == f"/games/{game.pk}/"


@pytest.mark.parametrize(
    ("hand", "dealer"), [("red-skip blue-2 blue-3", 0), ("red-draw2", 1)], ids=["skip", "new round"]
)
def test_a_card_that_gives_me_another_turn_says_so_because_no_mail_will(game, rui, link, reader, hand, dealer):
    arranged(game, "blue-1", hand, dealer=dealer)
    assert "already have another turn" in play(reader, link, hand.split()[0]).text
    assert stored(game).on_turn == rui


def test_the_last_move_promises_no_further_turn(game, link, reader):
    arranged(game, "wild wild4", "red-7")
    page = play(reader, link, "red-7").text
    assert "The game is over." in page
    assert "your turn again" not in page


def test_a_turn_handed_straight_back_by_an_order_is_told_at_once(game, ana, link, reader):
    change(ana, draw_order="always")
    arranged(game, "blue-1 blue-2", "red-7 red-8 blue-9")
    assert "already have another turn" in play(reader, link, "red-7").text


@pytest.mark.parametrize(("mode", "promised"), [("each", True), ("warnings", False)])
def test_the_next_turn_mail_is_promised_only_to_those_who_get_it(rui, link, reader, mode, promised):
    change(rui, mail_mode=mode)
    assert ("We will write" in play(reader, link, "red-7").text) is promised
