"""Each rule option, and matches, as they are played at the table."""

from hashlib import sha256
from unittest import mock

import pytest

from tests.support.play import collect, hand_of, html_of, look, post, reason, send, words
from tests.support.scenes import arranged, dealt, make, play_out, rules

pytestmark = pytest.mark.usefixtures("clock")


@pytest.mark.parametrize(("stacking", "answers"), [("same", ["blue-draw2"]), ("mixed", ["blue-draw2", "wild4"])])
def test_stacking_decides_what_answers_a_penalty(ana, rui, stacking, answers):
    game = dealt(ana, rui, rules=rules(stacking=stacking))
    arranged(game, "blue-draw2 red-1 wild4", "red-draw2 blue-1 blue-2")
    send(rui, game, "play", "red-draw2")
    page = look(ana, game)
    assert [card["data-card"] for card in page.select("#hand .playable")] == answers
    assert (words(page, "#penalty"), words(page, "#draw")) == ("+2", "Take 2 cards")
    send(ana, game, "play", answers[-1], color="green")
    assert game.state().pending == (4 if stacking == "same" else 6)


def test_without_stacking_the_victim_draws_at_once(ana, rui):
    game = arranged(dealt(ana, rui, rules=rules(stacking="off")), "blue-draw2", "red-draw2 blue-1 blue-2")
    send(rui, game, "play", "red-draw2")
    assert (game.on_turn, len(hand_of(game, 0))) == (rui, 3)


def test_without_pairs_a_pair_is_neither_offered_nor_taken(ana, rui):
    game = arranged(dealt(ana, rui, rules=rules(pairs=False)), "blue-1", "red-7 red-7 blue-2")
    assert "count=2" not in str(look(rui, game))
    assert reason(send(rui, game, "play", "red-7", count=2)) == "These rules do not allow pairs."


def test_an_opening_skip_takes_effect_only_where_the_rules_say_so(ana, rui):
    plain, effects = (dealt(ana, rui, seed="00", rules=rules(opening=way)) for way in ("plain", "effects"))
    assert (plain.on_turn, effects.on_turn) == (rui, ana)
    assert "You lost the turn." in words(look(rui, effects), "#recap")


def test_drawing_until_playable_takes_several_cards(ana, rui):
    game = dealt(ana, rui, rules=rules(draw="until_playable"))
    arranged(game, "blue-1", "blue-2", draw="green-1 green-2 red-9 red-8")
    send(rui, game, "draw")
    assert hand_of(game, 1) == ["blue-2", "green-1", "green-2", "red-9"]
    assert words(look(rui, game), "#prompt") == "Play the card you drew, or keep it and pass."


def test_a_seven_asks_whose_hand_and_a_zero_moves_them_all(ana, rui, bia):
    game = dealt(ana, rui, bia, rules=rules(seven_zero=True))
    arranged(game, "blue-1 blue-2", "red-7 green-1 green-2", "red-0 yellow-1 yellow-2")
    ways = {way.get_text(): way["value"] for way in look(rui, game).select("#choose-red-7 .ways button")}
    assert list(ways) == ["Swap with Ana · 2 cards", "Swap with Bia · 3 cards"]
    for target in ("", "1", "7"):
        assert "needs another player" in reason(send(rui, game, "play", "red-7", target=target))
    post(rui, game, "move", version=0, move=ways["Swap with Ana · 2 cards"])
    assert [hand_of(game, seat) for seat in (0, 1)] == [["green-1", "green-2"], ["blue-1", "blue-2"]]
    send(bia, game, "play", "red-0")
    assert hand_of(game, 0) == ["yellow-1", "yellow-2"]


@pytest.mark.parametrize(("window", "status", "cards"), [("open", 302, 3), ("next_move", 422, 1)])
def test_the_catch_window_decides_whether_a_later_catch_counts(ana, rui, bia, window, status, cards):
    game = arranged(dealt(ana, rui, bia, rules=rules(catch_window=window)), "blue-1", "red-7 blue-2", "blue-3")
    send(rui, game, "play", "red-7")
    assert look(ana, game).select("#catch-1")
    make(game, bia, "draw")
    assert send(bia, game, "catch", target=1).status_code == status
    assert (len(hand_of(game, 1)), game.on_turn) == (cards, ana)


def test_a_late_uno_is_safe(ana, rui):
    game = arranged(dealt(ana, rui), "blue-1", "red-7 blue-2")
    send(rui, game, "play", "red-7")
    post(rui, game, "move", version=1, move=look(rui, game).select_one("#late-uno")["value"])
    assert reason(send(ana, game, "catch", target=1)) == "That player cannot be caught."


@pytest.mark.parametrize(
    ("kept", "verdict", "counts", "turn"),
    [("red-9", "was a bluff", [1, 6, 1], 2), ("blue-9", "was fair", [1, 2, 7], 0)],
)
def test_the_challenger_alone_is_shown_the_hand(ana, rui, bia, clock, kept, verdict, counts, turn):
    game = dealt(ana, rui, bia, rules=rules(challenge=True))
    arranged(game, "blue-1", f"wild4 {kept} green-8", "blue-3")
    send(rui, game, "play", "wild4", color="blue")
    post(bia, game, "move", version=1, move=look(bia, game).select_one("#challenge")["value"])
    assert ([len(hand) for hand in game.state().hands], game.state().turn) == (counts, turn)
    assert "green 8" in words(look(bia, game), "#recap")
    if turn == 2:
        make(game, bia, "draw")
    clock.run(minutes=5)
    [message] = collect()
    for seen in (str(look(ana, game)), message.body, str(html_of(message))):
        assert verdict in seen
        assert "green 8" not in seen
        assert "green-8" not in seen


@pytest.fixture
def match(ana, rui):
    """Rui has just won the first round of a match to 100."""
    game = arranged(dealt(ana, rui, rules=rules(target=100)), "wild blue-skip green-3", "red-7")
    send(rui, game, "play", "red-7")
    return game


def test_a_match_deals_again_and_keeps_a_score_sheet(match, ana, rui):
    assert (match.status, match.on_turn, [len(hand) for hand in match.state().hands]) == ("playing", ana, [7, 7])
    page = look(rui, match)
    assert words(page, "#scores summary") == "Round 2 · first to 100 points"
    assert (words(page, "#scores tbody"), words(page, "#scores dl")) == ("Ana 0 Rui 73", "Round 1 · Rui 73 points")


def test_somebody_who_was_away_reads_how_the_round_ended_until_they_move(match, ana, clock):
    clock.run()
    assert "Rui went out and scored 73 points." in collect()[0].body
    assert words(look(ana, match), "#last-round") == "Round 1 went to Rui, for 73 points."
    assert words(look(ana, match), ".round-end ul") == "Rui 73 / 100 Ana 0 / 100"
    make(match, ana, "draw")
    assert not look(ana, match).select("#last-round")


def test_a_match_ends_at_its_target(match, ana, rui):
    make(arranged(match, "red-1 blue-skip green-7", "red-7"), ana, "play", "red-1")
    send(rui, match, "play", "red-7")
    assert (match.status, match.state().scores) == ("finished", (0, 100))


def test_the_table_shows_its_rules_and_the_digest_of_a_seed_it_keeps_secret(ana, rui):
    game = dealt(ana, rui, seed="5eed" * 16, rules=rules("official", seven_zero=True))
    page = look(ana, game)
    assert "Official rules, adjusted" in words(page, "#terms")
    assert words(page, "#commitment code") == sha256(game.seed.encode()).hexdigest()
    assert game.seed not in str(page)


def test_the_round_summary_outlasts_a_recap_that_had_to_be_cut(ana, rui, bia):
    game = dealt(ana, rui, bia, rules=rules(target=2000))
    while not game.state().rounds:
        play_out(game, 1)
    play_out(game, 3)
    game.seats.filter(user=ana).update(last_move=0)  # as if a stand-in had played for her
    with mock.patch("games.snapshot.RECAP_MOVES", 2):
        page = look(ana, game)
    assert words(page, "#untold") == f"{game.version - 2} earlier moves are not shown."
    assert words(page, "#last-round").startswith("Round 1 went to")
