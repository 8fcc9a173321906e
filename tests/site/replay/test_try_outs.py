"""Playing on against bots from a step of a finished game."""

import json
from io import BytesIO

import pytest
from django.test import Client

from accounts.models import User
from games import engine
from games.models import Game
from games.replay import try_outs, uploads
from games.services.play import records, turns
from games.services.play.lock import locked
from tests.engine.tables import random_game, record_of, short_record
from tests.support.play import browser, change, look, mailed, post, soup, words
from tests.support.scenes import PASSWORD, dealt, make, play_out, rules
from tests.support.visits import game_id, texts

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
def game(ana, rui):
    return play_out(dealt(ana, rui, rated=True))


def try_out(user, game, step, seat=0, **fields):
    return Game.objects.get(pk=game_id(post(user, game, "replay/try", step=step, seat=seat, **fields)))


def refusal(user, path, **fields):
    before = Game.objects.count()
    [said] = texts(browser(user).post(path, fields, follow=True), ".note.error")
    assert Game.objects.count() == before
    return said


def states_of(game):
    return [step.state for step in engine.steps(engine.read_record(records.dumps(records.export(game)).encode()))]


def uploaded(user, record):
    return f"/records/{uploads.keep_upload(user, BytesIO(json.dumps(record).encode())).pk}/"


def test_any_kind_of_step_is_taken_up_exactly_and_plays_to_a_record_that_verifies(ana):
    options = rules("official", stacking="mixed", seven_zero=True, target=120)
    steps = list(random_game(3, "0", options, most=300))
    path = uploaded(ana, record_of(steps))
    change(ana, draw_order="always", other_orders=["play_drawn", "play_only", "answer"])
    for mark in ("pending", "drawn", "wild_four", "exposed", "rounds"):
        step, state = next((number, one.state) for number, one in enumerate(steps) if getattr(one.state, mark))
        tried = Game.objects.get(pk=game_id(browser(ana).post(f"{path}try/", {"step": step, "seat": state.turn})))
        assert (tried.state(), tried.on_turn, records.fault(tried)) == (state, ana, None)
    assert (play_out(tried).status, records.fault(tried)) == ("finished", None)
    assert states_of(tried)[: step + 1] == [one.state for one in steps[: step + 1]]


def test_the_bots_move_when_it_is_their_turn_and_no_name_comes_along(ana, game, clock):
    step = next(number for number, state in enumerate(states_of(game)) if number > 4 and state.turn == 0)
    tried = try_out(ana, game, step, seat=1, level="strong")
    assert list(map(str, tried.seats.all())) == ["Bipbot", "Ana"]
    clock.run(seconds=1)
    assert Game.objects.get(pk=tried.pk).version == step + 1
    page = look(ana, tried)
    assert (page.select_one("#original")["href"], "Rui" in str(page)) == (f"/games/{game.pk}/replay/{step}/", False)


def test_it_is_private_and_counts_nowhere(ana, rui, game, clock):
    def figures():
        return words(soup(browser(rui).get("/players/Ana/")), "main"), words(look(ana, game), "#running-score")

    browser(ana).get("/rules/"), clock.run(), mailed()
    before = figures()
    tried = play_out(try_out(ana, game, game.version - 1, seat=game.state().winner))
    assert (tried.seats.get(user=ana).won, figures()) == (True, before)
    clock.run(hours=1)
    assert (mailed(), post(ana, tried, "share").status_code) == ([], 422)
    assert not look(ana, tried).select("#rematch, #share-game")
    for route in ("", "replay/", "record.json"):
        assert [browser(user).get(f"/games/{tried.pk}/{route}").status_code for user in (ana, rui)] == [200, 404]
    assert texts(browser(ana).get("/games/"), ".title") == [f"Try-out from move {game.version - 1}"]


def test_it_is_exported_and_outlasts_the_other_players_account(ana, rui, game):
    tried = try_out(ana, game, 3)
    browser(rui).post("/settings/delete/", {"password": PASSWORD})
    exported = browser(ana).get("/settings/export/").json()["games"][-1]
    assert (exported["tried_from"], exported["original_id"], play_out(tried).status) == (3, game.pk, "finished")


def test_a_turning_points_button_keeps_the_level_and_takes_the_movers_seat(ana, game):
    button = soup(browser(ana).get(f"/games/{game.pk}/replay/")).select_one("#turning-points button")
    step = int(button["value"])
    mover = states_of(game)[step].turn
    tried = try_out(ana, game, 0, seat=1 - mover, level="strong", before=step)
    assert (tried.tried_from, tried.on_turn, tried.seats.get(user=None).bot) == (step, ana, "strong")
    assert button.text.strip() == f"Try another move as {game.seats.get(number=mover)}"


def test_it_is_no_turn_that_waits_and_its_turning_points_are_its_own(ana, game):
    tried = try_out(ana, game, game.version - 6, seat="")
    assert (tried.on_turn, look(ana, tried).body["data-waiting"]) == (ana, "0")
    assert browser(ana).get("/games/next/").url == "/games/"
    assert [len(texts(browser(ana).get("/games/"), f"{part} li")) for part in ("#my-turn", "#try-outs")] == [0, 1]
    page = soup(browser(ana).get(f"/games/{play_out(tried).pk}/replay/"))
    assert min(int(link["data-go"]) for link in page.select("#turning-points a")) > tried.tried_from


def test_the_way_back_goes_when_the_original_is_no_longer_shared(ana, bia, game):
    post(ana, game, "share")
    tried = try_out(bia, game, 3)
    assert look(bia, tried).select("#original")
    post(ana, game, "share", undo="")
    assert not look(bia, tried).select("#original")


def test_a_second_tap_opens_one(ana, game):
    assert try_out(ana, game, 3, once="1") == try_out(ana, game, 3, once="1")


def test_the_same_form_opens_another_once_the_first_has_been_played(ana, game):
    first = play_out(try_out(ana, game, 3, seat="", once="1"), 1)
    second = try_out(ana, game, 3, seat="", once="1")
    assert (second != first, try_out(ana, game, 3, seat="", once="1")) == (True, second)


def test_the_page_offers_my_own_seat_whoever_is_next(ana, rui, bia, game):
    post(ana, game, "share")
    pages = [soup(browser(user).get(f"/games/{game.pk}/replay/3/")) for user in (ana, rui, bia)]
    assert [[one["value"] for one in page.select("#try-seat [selected]")] for page in pages] == [["0"], ["1"], []]


def test_the_earlier_moves_are_credited_to_nobody_at_its_table(ana, game):
    step = next(n for n, state in enumerate(states_of(game)) if n > 6 and state.turn == 1)
    tried = try_out(ana, game, step, seat=1)
    table = look(ana, tried)
    assert (words(table, "#latest")[:7], "Since your last move" in table.text) == ("Player ", False)
    log = " ".join(texts(browser(ana).get(f"/games/{tried.pk}/log/"), "main li"))
    assert ("Player 1 played" in log, "Player 2 played" in log, "You " in log) == (True, True, False)
    assert words(look(ana, play_out(tried, 1)), "#latest").startswith("You ")
    moves = texts(browser(ana).get(f"/games/{play_out(tried).pk}/replay/"), "#moves a > span")
    assert {line[:7] for line in moves[1 : step + 1]} == {"Player "}
    assert moves[step + 1].startswith("Ana ")


def test_a_visitor_to_a_shared_replay_tries_it_as_a_guest_where_guests_are_welcome(ana, game, settings):
    path, fields = f"/games/{game.pk}/replay/try/", {"step": 3, "seat": 0}
    assert Client().post(path, fields).url.startswith("/accounts/login/")
    post(ana, game, "share")
    Client().post(path, {"step": 3000, "seat": 0})
    assert not User.objects.filter(is_guest=True).exists()
    assert Game.objects.get(pk=game_id(Client().post(path, fields))).host.is_guest
    settings.UNO_GUESTS = False
    assert Client().post(path, fields).url == f"/accounts/login/?next=/games/{game.pk}/replay/"


def test_what_cannot_be_played_on_says_why(ana, rui, bia, monkeypatch):
    game = play_out(make(dealt(ana, rui, bia), bia, "resign"))
    path = f"/games/{game.pk}/replay/try/"
    for step in (game.version, game.version + 1):
        assert refusal(ana, path, step=step, seat=0).startswith("The game is over here.")
    assert {refusal(ana, path, step=1, seat=seat) for seat in (2, 3, -1)} == {"Choose a seat that is still playing."}
    assert refusal(ana, uploaded(ana, short_record()) + "try/", step=0, seat=0).startswith("This record was not dealt")
    monkeypatch.setattr(try_outs, "MAX_STEP", 4)
    assert refusal(ana, path, step=5, seat=0) == "You can play on from any of the first 4 moves."
    page = soup(browser(ana).get(f"/games/{game.pk}/replay/5/"))
    assert (page.select_one("#try-out").has_attr("disabled"), len(page.select("#try-seat option[id]"))) == (True, 2)


def test_the_originals_missed_turns_are_not_held_against_one(ana, rui):
    game = dealt(ana, rui)
    with locked(game.pk) as table:
        while table.on_turn:
            turns.time_out(table)
    tried = try_out(ana, game, 4, seat=1)
    assert words(look(ana, tried), "#status") == "Your turn"
    assert records.fault(tried) is None


def test_it_counts_towards_the_limit_on_tables(ana, game, settings, monkeypatch):
    settings.UNO_RATE_LIMITS = True
    monkeypatch.setattr(try_outs.opening, "TABLES_AN_HOUR", 1)
    assert refusal(ana, f"/games/{game.pk}/replay/try/", step=1, seat=0) == "You can open 1 tables an hour."
