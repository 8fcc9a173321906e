"""Playing from a mail, without logging in."""

from urllib.parse import urlsplit

import pytest
from django.core import mail
from django.test import Client

from accounts.entry import addresses
from games.notify import turn_links
from tests.support.forms import press, submit
from tests.support.play import (
    browser,
    change,
    collect,
    duel,
    html_of,
    log,
    reason,
    save_settings,
    soup,
    stored,
    turn_path,
    words,
)
from tests.support.scenes import PASSWORD, arranged, dealt, make, rules
from tests.support.visits import NEW_PASSWORD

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
    response = reader.get(link)
    assert (response.status_code, words(soup(response), "main h1")) == (404, "This link has ended")
    assert "when your password or address changes" in words(soup(response), "main")
    assert words(soup(response), "main a") == "Log in"


def test_keeping_my_hand_out_of_mail_ends_the_links_already_sent(game, rui, link, reader):
    change(rui, mail_hand=False)
    for response in (reader.get(link), play(reader, link, "red-7")):
        assert (response.status_code, "data-card" in response.text) == (410, False)
        assert "keep your hand out of mail" in words(soup(response), "main")
    assert log(game) == []


def test_its_owner_logged_in_gets_the_whole_table(game, rui, link):
    assert browser(rui).get(link).url == f"/games/{game.pk}/"


@pytest.mark.parametrize(
    ("hand", "dealer"), [("red-skip blue-2 blue-3", 0), ("red-draw2", 1)], ids=["skip", "new round"]
)
def test_the_link_plays_on_when_my_card_gives_me_another_turn(game, rui, link, reader, hand, dealer):
    arranged(game, "blue-1", hand, dealer=dealer)
    page = soup(play(reader, link, hand.split()[0]))
    assert words(page, "#again") == "Your move is made, and it is your turn again."
    assert reader.post(link, {"version": 1, "action": "draw"}).status_code == 302
    assert log(game)[-1] == (1, "draw", "player")


def test_and_when_an_order_hands_it_straight_back(game, ana, link, reader):
    change(ana, draw_order="always")
    arranged(game, "blue-1 blue-2", "red-7 red-8 blue-9")
    play(reader, link, "red-7")
    play(reader, link, "red-8", version=2)
    assert log(game) == [(1, "play", "player"), (0, "draw", "order"), (1, "play", "player")]


def test_and_through_a_bots_turn_which_the_page_waits_for(rui, reader, clock):
    game = arranged(dealt(rui, bots=["casual"]), "red-7 blue-1 blue-2", "blue-3 blue-4")
    clock.run(seconds=1)
    link = turn_links.link(game.seats.get(user=rui).pk, 2, rui)
    response = play(reader, link, "red-7", version=1)
    assert response["Refresh"] == f"2; url={urlsplit(link).path}?moved=yes"
    clock.run(seconds=1)
    assert words(soup(reader.get(link)), "#status") == "Your turn"


def test_the_page_shows_the_card_i_drew_until_the_game_has_moved_on(game, ana, link, reader):
    page = soup(reader.post(link, {"version": 0, "action": "draw"}, follow=True))
    assert (words(page, "#story"), len(page.select("#plan-cards li"))) == ("You drew yellow 1.", 5)
    make(game, ana, "play", "red-1")
    make(game, ana, "resign")
    page = soup(reader.get(link))
    assert words(page, "#story") == "You drew 1 card. Ana played red 1."
    assert page.select("#kept, #planner, #placings") == []


def test_and_the_penalty(game, link, reader):
    arranged(game, "blue-1", "blue-2", top="red-draw2", pending=2)
    page = soup(reader.post(link, {"version": 0, "action": "draw"}, follow=True))
    assert "You had to take yellow 1 and yellow 2." in words(page, "#story")


def test_and_the_win(game, link, reader):
    arranged(game, "wild wild4", "red-7")
    page = soup(play(reader, link, "red-7"))
    assert (words(page, "h1"), words(page, "#placings")) == ("You won!", "1 Rui 100 points 2 Ana 0 points")
    assert "your turn again" not in page.text


def test_an_uno_that_i_forgot_can_be_called_from_that_page(game, link, reader):
    arranged(game, "blue-1 blue-2", "red-7 blue-3")
    submit(reader, play(reader, link, "red-7"), "#late-uno")
    assert log(game)[-1] == (1, "uno", "player")


@pytest.mark.parametrize("answered", [False, True])
def test_a_second_tap_says_that_the_move_was_made(game, ana, link, reader, answered):
    play(reader, link, "red-7")
    if answered:
        make(game, ana, "draw")
    again, other = play(reader, link, "red-7"), play(reader, link, "red-8")
    assert (again.status_code, reason(again), other.status_code) == (200, "", 410)
    assert [words(soup(page), "h1") for page in (again, other)] == ["Your move is made", "That tap changed nothing"]
    assert words(soup(other), "#story").startswith("You played red 7.")
    assert len(log(game)) == 1 + answered


def test_a_card_in_an_old_mail_does_not_look_like_a_move(game, ana, rui, link, reader):
    play(reader, link, "red-7"), make(game, ana, "draw")
    assert words(soup(reader.get(link, {"card": "red-8"})), "h1") == "That turn is over"
    assert browser(rui).get(link, {"card": "red-8"}).url == game.get_absolute_url()


def test_a_link_that_i_have_ended_stays_ended_and_the_turn_gets_a_new_one(rui, link, reader, clock):
    for hand in ({}, {"mail_hand": "on"}):
        save_settings(rui, "mail", mail_mode="each", digest_hour=8, **hand)
    clock.run()
    assert (reader.get(link).status_code, reader.get(turn_path(collect()[0])).status_code) == (404, 200)


@pytest.mark.parametrize("new", ["address", "password"])
def test_so_it_does_after_a_new_address_or_password(game, rui, reader, clock, new):
    clock.run()
    if new == "address":
        addresses.confirm(rui, "new@example.org")
    else:
        browser(rui).post("/accounts/password/change/", {"oldpassword": PASSWORD, **NEW_PASSWORD})
    clock.run()
    old, fresh = (message for message in collect() if "Your turn" in message.subject)
    assert [reader.get(turn_path(message)).status_code for message in (old, fresh)] == [404, 200]
    assert old.message()["Message-ID"] != fresh.message()["Message-ID"]


def test_a_rematch_on_a_short_clock_needs_a_login(ana, rui, reader, clock):
    game = make(duel(ana, rui, turn_seconds=60), ana, "resign")
    clock.run()
    assert all(f"Rematch: http://uno.test/games/{game.pk}/" in message.body for message in mail.outbox)
    link = turn_links.link(game.seats.get(user=rui).pk, game.turn_number, rui)
    assert (len(mail.outbox), reader.post(link, {"rematch": ""}).status_code, stored(game).rematch) == (2, 422, None)


def test_the_end_is_pushed_though_it_comes_just_after_my_move_from_a_link(
    game, ana, rui, link, reader, clock, phone_of
):
    phone = phone_of(rui)
    play(reader, link, "red-7"), make(game, ana, "resign")
    clock.run()
    assert phone.titles() == ["Game over against Ana"]


def test_a_link_to_a_turn_that_a_restored_game_has_not_reached_plays_nothing(game, rui, reader):
    link = turn_links.link(game.seats.get(user=rui).pk, game.turn_number + 2, rui)
    assert (reader.get(link).status_code, play(reader, link, "red-7").status_code) == (410, 410)


@pytest.mark.parametrize("logged_in", [False, True])
def test_a_card_in_the_mail_opens_chosen_and_one_more_tap_plays_it(game, rui, link, reader, logged_in):
    arranged(game, "blue-1", "wild red-7")
    client = browser(rui) if logged_in else reader
    shown = client.get(link, {"card": "wild"})
    assert (log(game), len(soup(shown).select("#chosen [name=move]"))) == ([], 4)
    submit(client, shown, "#chosen .green", uno="on")
    assert game.log.get().move == {"seat": 1, "action": "play", "card": "wild", "color": "green", "uno": True}


def test_a_card_that_no_longer_fits_is_not_offered(game, link, reader):
    shown = reader.get(link, {"card": "blue-9"})
    assert (soup(shown).select("#chosen"), reason(shown)[:30]) == ([], "That card cannot be played now")


def test_the_language_button_works_without_a_login(rui, link, reader):
    change(rui, language="en")
    assert submit(reader, reader.get(link), "footer button").url == link
    assert words(soup(reader.get(link)), "#status") == "Sua vez"


@pytest.mark.more
def test_a_whole_game_and_its_rematch_are_begun_and_played_from_mail_alone(ana, rui, bia, clock, reader):
    game, pages, endings = dealt(ana, rui, bia, bots=["casual"]), 0, []
    while not endings:
        clock.run(minutes=5)
        for message in collect():
            if "Game over" in message.subject:
                endings.append(message)
                continue
            button = html_of(message).select_one("td a")["href"]
            shown = reader.get(button)
            while move := soup(shown).select_one("#chosen [name=move], #hand [name=move], .choice [name=move], #draw"):
                shown, pages = reader.get(press(reader, shown, move).url), pages + 1
    assert {by for _, _, by in log(game)} == {"player", "bot"}
    assert pages == game.log.filter(by="player").count() > 10
    for message in endings:
        shown = reader.get(submit(reader, reader.get(turn_path(message)), "#rematch").url)
        assert words(soup(shown), "#in-rematch") == "You have a seat at the rematch."
    assert (stored(game).rematch.status, "_auth_user_id" in reader.session) == ("playing", False)


@pytest.mark.parametrize(("mode", "promised"), [("each", True), ("warnings", False)])
def test_the_next_turn_mail_is_promised_only_to_those_who_get_it(rui, link, reader, mode, promised):
    change(rui, mail_mode=mode)
    assert ("We will write" in play(reader, link, "red-7").text) is promised


@pytest.mark.parametrize("bots", [[], ["casual"]], ids=["two people", "and a bot"])
@pytest.mark.more
def test_no_turn_that_is_played_from_the_open_page_is_also_mailed(ana, rui, clock, reader, bots):
    change(ana, draw_order="always"), change(rui, draw_order="always")
    game, subjects, surplus, shown, inbox = dealt(ana, rui, bots=bots), [], [], None, []
    for _ in range(40):
        clock.run(seconds=2 if shown else 300)
        inbox += collect()
        if stored(game).status != "playing":
            break
        if shown is None:
            clock.run(minutes=10)
            message = inbox.pop()
            shown = reader.get(turn_path(message))
            subjects.append((*message.to, message.subject))
        elif "Refresh" in shown:
            shown = reader.get(shown["Refresh"].partition("url=")[2])
        page = soup(shown)
        if move := page.select_one("#hand [name=move], .choice [name=move]") or page.select_one("#draw"):
            surplus += inbox
            shown, inbox = reader.get(press(reader, shown, move).url), []
        elif "Refresh" not in shown:
            shown = None
    assert (len(surplus), len(set(subjects))) == (0, len(subjects))
    assert "order" in {by for _, _, by in log(game)}


def test_a_turn_that_came_straight_back_is_mailed_if_i_leave_it(game, ana, link, reader, clock):
    change(ana, draw_order="always")
    arranged(game, "blue-1 blue-2", "red-7 red-8 blue-9")
    play(reader, link, "red-7")
    clock.run(minutes=5, seconds=-1)
    assert collect() == []
    clock.run(seconds=1)
    assert [message.to for message in collect()] == [["rui@example.org"]]


def test_a_link_that_has_ended_does_not_show_me_as_here(game, ana, rui, link, reader):
    make(make(game, rui, "draw"), ana, "draw")
    play(reader, link, "red-7", version=2)
    rui.refresh_from_db()
    assert rui.last_seen is None


@pytest.mark.parametrize("newcomer", [True, False])
def test_plans_are_offered_only_after_a_first_game(rui, link, reader, newcomer):
    change(rui, newcomer=newcomer)
    page = soup(play(reader, link, "red-7"))
    assert [part["id"] for part in page.select("#planner, #kept")] == ["kept" if newcomer else "planner"]


def test_the_mail_says_to_tap_uno_before_the_card(game, clock):
    arranged(game, "blue-1 blue-2", "red-1 red-2")
    clock.run()
    assert "- First tap UNO!, then make the play that leaves you one card.\n- Play: red 1" in collect()[0].body


def test_on_a_device_that_was_handed_on_it_leads_to_the_cover(rui, game, link):
    tablet = browser(rui)
    tablet.post("/switch/")
    cover = f"/switch/?next=%2Fgames%2F{game.pk}%2F"
    assert (tablet.get(link).url, tablet.post(link, {"version": 0, "action": "draw"}).url) == (cover, cover)
    assert stored(game).version == 0
