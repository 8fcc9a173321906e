"""The shuffle and the deal, against a second implementation that shares no code with the engine."""

import hashlib
from dataclasses import replace
from itertools import count

import pytest

from games.engine import DECK, HOUSE, OFFICIAL, deal

from .tables import after, counts, position


def full_deck():
    deck = []
    for color in ["blue", "green", "red", "yellow"]:
        deck.append(f"{color}-0")
        for face in [1, 2, 3, 4, 5, 6, 7, 8, 9, "skip", "reverse", "draw2"]:
            deck += [f"{color}-{face}"] * 2
    return deck + ["wild"] * 4 + ["wild4"] * 4


def shuffled(cards, seed, k):
    cards = sorted(cards, key=full_deck().index)
    order = sorted(range(len(cards)), key=lambda i: hashlib.sha256(f"{seed}:{k}:{i}".encode()).hexdigest())
    return [cards[i] for i in order]


def dealt(seed, k, seats, barred):
    """Hands by seat, the card turned up and the pile. ``seats`` starts at the dealer's left."""
    pile = shuffled(full_deck(), seed, k)
    hands = {seat: [] for seat in seats}
    for seat in seats * 7:
        hands[seat].append(pile.pop(0))
    while pile[0].endswith(barred):
        pile.append(pile.pop(0))
    return hands, pile[0], pile[1:]


def seed_turning_up(ending, players):
    seeds = (f"{number:x}" for number in count())
    return next(seed for seed in seeds if shuffled(full_deck(), seed, 0)[7 * players].endswith(ending))


def assert_plain_deal(state, k, seats):
    hands, top, pile = dealt(state.seed, k, seats, ("wild", "wild4", "draw2", "skip"))
    assert {seat: list(hand) for seat, hand in enumerate(state.hands) if hand} == hands
    assert (state.discard, list(state.draw), state.color) == ((top,), pile, top.split("-")[0])
    assert (state.turn, state.direction, state.pending) == (seats[0], 1, 0)


def test_the_deck():
    assert list(DECK) == full_deck()
    assert len(DECK) == 108


@pytest.mark.parametrize("players", range(2, 11))
def test_the_first_deal(players):
    for number in range(12):
        assert_plain_deal(deal(players, f"{players}{number:063x}")[0], 0, [*range(1, players), 0])


@pytest.mark.parametrize("players", [0, 1, 11])
def test_a_table_seats_two_to_ten(players):
    with pytest.raises(ValueError, match="2 to 10 players"):
        deal(players, "00")


@pytest.mark.parametrize("ending", ["wild", "wild4", "draw2", "skip", "reverse"])
def test_a_plain_opening_has_no_effect(ending):
    state, _ = deal(3, seed_turning_up(ending, 3))
    assert_plain_deal(state, 0, [1, 2, 0])


@pytest.mark.parametrize(
    ("ending", "players", "turn", "direction", "sizes"),
    [
        ("skip", 3, 2, 1, [7, 7, 7]),
        ("skip", 2, 0, 1, [7, 7]),
        ("draw2", 3, 2, 1, [7, 9, 7]),
        ("draw2", 2, 0, 1, [7, 9]),
        ("reverse", 3, 0, -1, [7, 7, 7]),
        ("reverse", 2, 0, -1, [7, 7]),
        ("wild", 3, 1, 1, [7, 7, 7]),
    ],
)
def test_opening_effects(ending, players, turn, direction, sizes):
    # Stacking is on, and still an opening +2 cannot be answered.
    state, _ = deal(players, seed_turning_up(ending, players), replace(HOUSE, opening="effects"))
    assert state.top.endswith(ending)
    assert (state.turn, state.direction, counts(state), state.pending) == (turn, direction, sizes, 0)
    assert (state.color is None) == (ending == "wild")


def test_an_opening_wild_four_goes_under_the_pile():
    seed = seed_turning_up("wild4", 3)
    state, _ = deal(3, seed, OFFICIAL)
    assert state.top == dealt(seed, 0, [1, 2, 0], ("wild4",))[1]
    assert state.draw[-1] == "wild4"


def test_reshuffles_and_deals_share_one_count():
    discards = ["wild", "blue-9", "green-2", "blue-1", "yellow-3"]
    state = position("green-8", "red-1", "blue-3", discard=" ".join([*discards, "red-5"]), draw="", target=500)
    state = after(state, "0 timeout")
    assert [state.hands[0][-1], *state.draw] == shuffled(discards, "00", 1)
    assert_plain_deal(after(state, "1 red-1"), 2, [2, 0, 1])


def test_a_reshuffle_of_nothing_is_not_counted():
    state = after(position("green-8", "red-1", draw="", target=500), "0 draw", "1 red-1")
    assert_plain_deal(state, 1, [0, 1])


def test_a_seat_that_resigned_neither_deals_nor_is_dealt_to():
    state = after(position("red-reverse", "blue-1", "blue-2", "blue-3", target=500), "1 resign", "0 red-reverse")
    assert (state.round, state.dealer, state.scores) == (2, 2, (5, 0, 0, 0))
    assert_plain_deal(state, 1, [3, 0, 2])
