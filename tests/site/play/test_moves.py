"""The public move route."""

import pytest
from django.test import Client

from games.services.seating import opening
from tests.support.play import browser, duel, hand_of, log, look, post, reason, send, soup, stored, words
from tests.support.scenes import DAY, arranged, dealt, make, play_out

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
def game(ana, rui):
    return arranged(dealt(ana, rui), "red-1 blue-3 blue-4", "red-7 red-7 blue-9 wild")


def test_the_table_shows_my_hand_with_the_playable_cards_marked(game, ana, rui):
    page = look(rui, game)
    assert page.select_one("#table")["data-version"] == "0"
    assert [card["data-card"] for card in page.select("#hand [data-card]")] == ["blue-9", "red-7", "red-7", "wild"]
    assert [card["data-card"] for card in page.select("#hand .playable")] == ["red-7", "red-7", "wild"]
    assert page.select_one("#top-card")["aria-label"] == "Top card: red 5"
    assert "3 cards" in words(page, "#seat-0")
    waiting = look(ana, game)
    assert words(waiting, "#status") == "Waiting for Rui"
    assert not waiting.select("#hand .playable, #draw")


def test_an_accepted_move_is_logged_and_redirects_to_the_table(game, ana, rui):
    response = send(rui, game, "play", "red-7")
    assert (response.status_code, response.url) == (302, f"/games/{game.pk}/")
    assert (game.version, game.state().top, game.on_turn) == (1, "red-7", ana)
    assert log(game) == [(1, "play", "player")]


def test_pair_and_uno_call_go_in_one_submission(game, rui):
    arranged(game, "red-1 blue-3", "red-7 red-7 blue-9")
    send(rui, game, "play", "red-7", count=2, uno="on")
    assert (hand_of(game, 1), game.state().exposed) == (["blue-9"], set())


def test_every_button_on_the_page_is_a_whole_move_without_scripts(ana, rui, game):
    values = [button["value"] for button in look(rui, game).select("#move button[name=move]")]
    assert len(values) == 7  # draw, one 7 or both, and four colours
    for value in values:
        fresh = arranged(dealt(ana, rui), "red-1 blue-3 blue-4", "red-7 red-7 blue-9 wild")
        assert post(rui, fresh, "move", version=0, move=value).status_code == 302
        assert fresh.version == 1


def test_a_double_click_plays_once(game, rui):
    arranged(game, "red-1 blue-3", "red-skip red-skip blue-9")  # the second would be legal too
    answers = [send(rui, game, "play", "red-skip", version=0).status_code for _ in range(2)]
    assert answers == [302, 409]
    assert hand_of(game, 1) == ["blue-9", "red-skip"]


def test_a_stale_move_shows_the_table_as_it_now_stands(game, ana, rui):
    make(game, rui, "play", "red-7")
    response = send(ana, game, "play", "red-1", version=0)
    assert response.status_code == 409
    assert "The table changed" in reason(response)
    assert soup(response).select_one("#table")["data-version"] == "1"
    assert game.version == 1


def test_a_move_that_lost_the_race_with_its_timeout_is_stale(game, rui, clock):
    clock.run(days=1)
    assert send(rui, game, "play", "red-7", version=0).status_code == 409
    assert log(game) == [(1, "timeout", "site")]


def test_a_move_that_won_the_race_with_its_timeout_stands(game, rui, clock):
    clock.jump(days=1)
    send(rui, game, "play", "red-7")
    clock.run()
    assert log(game) == [(1, "play", "player")]


REFUSED = [
    ({"card": "blue-9"}, "matches neither"),
    ({"card": "red-1"}, "not in your hand"),
    ({"card": ""}, "not in your hand"),
    ({"card": "red-7\0" + "é" * 5000}, "not in your hand"),
    ({"card": "wild"}, "needs a colour"),
    ({"card": "wild", "color": "pink"}, "needs a colour"),
    ({"count": "0"}, "one card, or two"),
    ({"count": "3"}, "one card, or two"),
    ({"count": "two"}, "“count” must be a whole number"),
    ({"uno": "perhaps"}, "“uno” must be"),
    ({"action": "pass"}, "only after drawing"),
    ({"action": "challenge"}, "no +4 to challenge"),
    ({"action": "uno"}, "no UNO to call"),
    ({"action": "catch"}, "“target” must be a whole number"),
    ({"action": "catch", "target": "99"}, "cannot be caught"),
    ({"action": ""}, "not a move"),
    ({"action": "timeout"}, "not a move"),
    ({"action": "abandon"}, "not a move"),
    ({"move": "action=timeout"}, "not a move"),
    ({"action": "resign", "seat": "0"}, "only for your own seat"),
    ({"move": "action=resign&seat=0"}, "only for your own seat"),
    *(({"version": text}, "“version” must be") for text in ("", "-1", "0.0", "٠", "²", "9" * 5000)),
]


def test_an_illegal_or_malformed_move_gets_its_reason_and_changes_nothing(game, rui):
    client, before = browser(rui), (game.position, game.revision, game.deadline)
    for fields, why in REFUSED:
        move = {"version": 0, "action": "play", "card": "red-7", **fields}
        response = client.post(f"/games/{game.pk}/move/", move)
        assert response.status_code == 422, fields
        assert why in response.text, fields
        assert 'data-version="0"' in response.text
    game.refresh_from_db()
    assert (game.position, game.revision, game.deadline) == before
    assert log(game) == []


def test_nobody_moves_out_of_turn_or_for_the_seat_on_turn(game, ana):
    assert reason(send(ana, game, "play", "red-1")) == "It is not your turn."
    assert reason(send(ana, game, "draw", seat=1)) == "You can move only for your own seat."
    assert game.version == 0


def test_a_field_that_the_move_does_not_need_stays_out_of_the_log(game, rui):
    send(rui, game, "play", "red-7", color="blue", target="nobody")
    assert game.log.get().move == {"seat": 1, "action": "play", "card": "red-7"}


def test_only_a_seated_person_can_move(game, ana, rui, bia):
    draw = {"version": 0, "action": "draw"}
    assert Client().post(f"/games/{game.pk}/move/", draw).url.startswith("/accounts/login/")
    assert send(bia, game, "draw").status_code == 404
    watched = duel(ana, rui, public=True)
    assert reason(send(bia, watched, "draw")) == "You have no seat at this table."
    assert (game.version, watched.version) == (0, 0)


def test_a_get_makes_no_move(game, rui):
    assert browser(rui).get(f"/games/{game.pk}/move/?version=0&action=draw").url == f"/games/{game.pk}/"
    assert stored(game).version == 0


def test_there_is_no_move_before_the_deal_or_after_the_end(game, ana, rui):
    assert reason(send(ana, opening.open_table(ana, 2, DAY), "draw")) == "The cards have not been dealt."
    send(ana, game, "resign")
    assert reason(send(rui, game, "draw")) == "The game is over."
    assert words(look(rui, game), "#status") == "You won!"


def test_a_playable_drawn_card_keeps_the_turn_and_its_deadline(game, ana, rui, clock):
    arranged(game, "red-1", "red-7 blue-9", draw="red-9 green-1")
    deadline = game.deadline
    clock.run(hours=1)
    send(rui, game, "draw")
    assert (game.on_turn, game.deadline) == (rui, deadline)
    assert "only the card you drew" in reason(send(rui, game, "play", "red-7"))
    send(rui, game, "pass")
    assert game.on_turn == ana


def test_the_recap_runs_from_my_last_move_and_names_only_my_own_draws(ana, rui):
    game = duel(ana, rui)
    for user in (rui, ana, rui):
        make(game, user, "draw")
    assert words(look(ana, game), "#recap ol") == "You drew yellow 2. Rui drew 1 card."


def test_a_resignation_out_of_turn_leaves_the_running_clock_alone(ana, rui, bia, clock):
    game = dealt(ana, rui, bia)
    deadline = game.deadline
    clock.run(hours=1)
    send(bia, game, "resign")
    assert (game.status, game.on_turn, game.deadline) == ("playing", rui, deadline)
    assert reason(send(bia, game, "draw")) == "This seat has left the game."


def test_a_finished_game_has_a_winner_and_no_clock(ana, rui):
    game = play_out(dealt(ana, rui))
    assert (game.status, game.on_turn, game.deadline, game.due_at) == ("finished", None, None, None)
    assert game.seats.get(won=True).number == game.state().winner
    assert game.log.count() == game.version
