"""Which moves are turning points, and telling luck from a choice."""

from dataclasses import replace
from random import Random

import pytest

from games.analysis.chances import chances
from games.analysis.rounds import course
from games.analysis.turning_points import turning_points
from games.bots import choose
from games.engine import HOUSE, Step, apply, deal, view
from tests.bots.positions import position
from tests.engine.tables import move

DULL = "blue-1 blue-2 blue-3 green-1 green-2 green-3 yellow-1 yellow-2 yellow-3 " * 3


def points_of(state, *moves):
    steps = [Step(None, state, [])]
    for made in map(move, moves):
        steps.append(Step(made, *apply(steps[-1].state, made)))
    return course(steps, first=0).turning_points


def test_a_card_that_saves_somebody_who_had_to_draw_is_luck():
    [point] = points_of(position("blue-9", "red-8", pile=f"wild4 {DULL}"), "0 draw")
    assert (point.step, point.cause, point.seat, point.before < 0.3, point.after > 0.5) == (1, "lucky", 0, True, True)


def test_a_useless_card_is_bad_luck_only_if_the_pile_had_better():
    piles = ("blue-1 " + "wild4 " * 9, DULL)
    points = [points_of(position("blue-9", "red-8", pile=pile), "0 draw")[0] for pile in piles]
    assert [(point.cause, point.was_chosen) for point in points] == [("unlucky", False), ("forced", False)]


@pytest.mark.parametrize(("hand", "cause"), [("red-1 red-2", "forced"), ("red-1 blue-5", "choice")])
def test_a_swing_is_a_choice_only_if_another_card_would_have_led_elsewhere(hand, cause):
    state, made = position(hand, "red-8"), move("0 red-1 uno")
    steps = [Step(None, state, []), Step(made, *apply(state, made))]
    assert turning_points(steps, [[0.4, 0.6], chances(steps[1].state)])[0].cause == cause


def test_naming_the_wrong_colour_is_a_choice():
    [point] = points_of(position("wild blue-9", "green-8"), "0 wild green uno")
    assert (point.cause, point.seat, point.before > 0.5, point.after < 0.1) == ("choice", 0, True, True)


def test_drawing_with_the_winning_card_in_hand_is_a_choice_and_running_out_of_time_the_clock():
    state = position("red-1", "red-8", pile=DULL)
    assert [points_of(state, f"0 {action}")[0].cause for action in ("draw", "timeout")] == ["choice", "clock"]


def test_resigning_is_none():
    assert points_of(position("red-1", "red-8 red-9"), "0 resign") == []


def test_the_three_largest_come_largest_first():
    state = position("red-1", "red-8", pile=f"blue-1 green-2 {DULL}")
    points = points_of(state, "0 draw", "1 draw", "0 draw")
    sizes = [abs(point.after - point.before) for point in points]
    assert (len(points), sorted(sizes, reverse=True)) == (3, sizes)
    assert {point.step for point in points} == {1, 2, 3}


@pytest.mark.parametrize(("players", "rules"), [(2, HOUSE), (4, HOUSE), (3, replace(HOUSE, target=500))])
def test_every_one_favours_the_rounds_winner(players, rules):
    for seed in range(12):
        steps = [Step(None, *deal(players, str(seed), rules))]
        while not (state := steps[-1].state).rounds and not state.finished:
            made = choose("casual", view(state, state.turn), [], Random(seed))
            steps.append(Step(made, *apply(state, made)))
        told = course(steps, first=0)
        assert {(point.seat, point.after > point.before) for point in told.turning_points} == {(made.seat, True)}


def test_a_round_of_a_match_ends_with_its_winner_and_not_with_the_next_deal():
    state, made = position("red-1", "red-8", rules={"target": 500}), move("0 red-1")
    assert course([Step(None, state, []), Step(made, *apply(state, made))], first=0).chances[-1] == [1, 0]


def test_a_draw_that_hands_the_game_to_somebody_else_is_not_called_the_drawers_luck():
    [point] = points_of(position("blue-9 " * 9, "green-8", "red-8", pile=f"green-5 {DULL}"), "0 draw")
    assert (point.cause, point.seat != 0) == ("luck", True)
