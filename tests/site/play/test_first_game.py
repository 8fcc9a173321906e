"""A first game says one short thing at the moment when it matters, and keeps plans and orders for later."""

import pytest

from accounts.models import User
from tests.support.play import browser, change
from tests.support.scenes import arranged, dealt, make, rules
from tests.support.visits import page, texts

CLOSED = ("#open-plan", "#orders", "#forced")


@pytest.fixture
def table(ana, rui):
    """Rui's table in his first game, where he is on turn."""
    change(rui, newcomer=True, wants_tips=True)

    def show(hand, theirs="blue-1 blue-2", options=None, **position):
        show.game = arranged(dealt(ana, rui, rules=rules(**options or {})), theirs, hand, **position)
        return show.again()

    show.again = lambda: browser(rui).get(show.game.get_absolute_url())
    return show


@pytest.mark.parametrize(
    ("hand", "position", "tip"),
    [
        ("red-1 blue-1 blue-2", {}, "Tap a raised card: red, 5 or black."),
        ("green-1 blue-1 blue-2", {}, "You have no red and no 5. Draw a card."),
        ("red-1 blue-1 blue-2", {"top": "wild", "color": "green"}, "You have no green. Draw a card."),
        ("red-1 blue-1 blue-2", {"top": "red-skip"}, "Tap a raised card: red, Skip or black."),
        ("red-1 blue-1", {}, "Tap UNO! first. Then play your card."),
        ("red-1", {"exposed": frozenset([1]), "turn": 0}, "One card left! Tap UNO! before they catch you."),
        ("red-1 red-2 red-3", {"exposed": frozenset([0])}, "Ana forgot to call UNO. Tap Contra UNO!"),
        (
            "blue-draw2 red-1 red-2",
            {"top": "red-draw2", "pending": 4},
            "Answer with a raised card, or take 4 cards.",
        ),
        ("red-1 red-2", {"top": "red-draw2", "pending": 2}, "A +2 or a +4 means: take cards, and miss a turn."),
        ("red-1 blue-1 blue-2", {"turn_number": 7}, None),
    ],
)
def test_the_tip_fits_the_moment(table, hand, position, tip):
    assert texts(table(hand, **position), "#tip") == ([tip] if tip else [])


def test_a_penalty_that_needs_no_move_is_explained_too(table, ana):
    table("blue-1 blue-2", "red-draw2 red-1 red-2", {"stacking": "off"}, turn=0)
    make(table.game, ana, "play", "red-draw2")
    assert texts(table.again(), "#tip") == ["A +2 or a +4 means: take cards, and miss a turn."]


def test_tips_can_be_dismissed_and_nobody_else_gets_them(table, ana, rui):
    form = page(table("red-1 red-2 red-3")).select_one("#end-tips").parent
    assert not texts(browser(ana).get(table.game.get_absolute_url()), "#tip")
    browser(rui).post(form["action"])
    assert texts(table.again(), "#tip, #prompt") == ["Play a card, or draw."]


def test_plans_and_orders_come_after_the_first_game(table, ana, rui, django_capture_on_commit_callbacks):
    table("blue-1 blue-2")
    make(table.game, rui, "draw")
    assert [part for part in CLOSED if page(table.again()).select(part)] == []
    with django_capture_on_commit_callbacks(execute=True):
        make(table.game, ana, "resign")
    assert not User.objects.get(pk=rui.pk).newcomer
    table("blue-1 blue-2")
    make(table.game, rui, "draw")
    assert [part for part in CLOSED if page(table.again()).select(part)] == list(CLOSED)


def test_a_move_that_the_site_made_is_explained(table, ana, rui):
    change(rui, draw_order="always")
    table("blue-3 blue-4", "red-1 red-2 red-3", turn=0, draw="green-9")
    make(table.game, ana, "play", "red-1")
    assert texts(table.again(), "#tip") == ["You had no choice, so the site moved for you."]


@pytest.mark.parametrize(("turns", "goes_on"), [(2, True), (3, False)])
def test_tips_outlast_a_game_that_ended_at_once(table, ana, rui, django_capture_on_commit_callbacks, turns, goes_on):
    table("red-1 red-2 red-3 red-9 red-8", "red-1 red-2 red-3 red-9 red-8")
    for number in range(1, turns + 1):
        make(table.game, rui, "play", f"red-{number}")
        make(table.game, ana, "play", f"red-{number}")
    with django_capture_on_commit_callbacks(execute=True):
        make(table.game, rui, "resign")
    assert bool(texts(table("red-1 red-2 red-3"), "#tip")) is goes_on
