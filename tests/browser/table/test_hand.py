"""Playing a card: choices, calls, and guards against slips."""

import pytest
from playwright.sync_api import expect

from tests.browser.players import PHONE, Toucher


@pytest.fixture
def holding(visit, scene):
    """Ana at her turn on a red 5, with this hand."""

    def sit_down(hand, theirs="blue-2 blue-3 blue-4", device=None, **table):
        return visit("Ana", **device or {}).watch(scene.arranged({"Ana": hand, "Rui": theirs}, **table))

    return sit_down


def cards(player):
    return player("#hand [data-card]").evaluate_all("cards => cards.map((card) => card.dataset.card)")


@pytest.mark.sample
def test_the_hand_is_sorted_and_one_tap_plays_a_card(holding):
    ana = holding("wild red-3 green-9 blue-1")
    assert cards(ana) == ["blue-1", "green-9", "red-3", "wild"]
    ana.card("red-3").click()
    expect(ana("#top-card")).to_have_accessible_name("Top card: red 3")
    assert cards(ana) == ["blue-1", "green-9", "wild"]


@pytest.mark.sample
def test_a_wild_opens_a_colour_choice(holding):
    ana = holding("blue-1 red-3 wild")
    ana.card("wild").click()
    expect(ana(".popup:visible [name=move]")).to_have_text(["Blue", "Green", "Red", "Yellow"])
    ana.button("Cancel").click()
    expect(ana(".popup:visible")).to_have_count(0)
    ana.card("wild").click()
    ana.button("Yellow").click()
    expect(ana("#color")).to_have_text("Colour: yellow")
    assert ana.version == 1


@pytest.mark.parametrize(("answer", "left"), [("One", ["blue-1", "blue-9", "red-3"]), ("Both", ["blue-1", "blue-9"])])
def test_a_twin_asks_one_or_both(holding, answer, left):
    ana = holding("blue-1 blue-9 red-3 red-3")
    ana.card("red-3").click()
    expect(ana(".popup:visible h2")).to_have_text("One or both?")
    ana.button(answer).click()
    ana.sees_version(1)
    assert cards(ana) == left


def test_a_seven_asks_whose_hand_to_take(visit, scene):
    hands = {"Ana": "blue-1 blue-9 red-7", "Rui": "green-1 green-2", "Bia": "yellow-1 yellow-2 yellow-3"}
    ana = visit("Ana").go(scene.arranged(hands, options={"seven_zero": True}))
    ana.card("red-7").click()
    ana.button("Swap with Bia · 3 cards").click()
    ana.sees_version(1)
    assert cards(ana) == hands["Bia"].split()


def test_the_confirm_step_holds_back_a_play_and_a_draw(holding, scene):
    scene.prefer("Ana", confirm_moves=True)
    ana = holding("blue-1 blue-9 red-3")
    ana("#draw-pile").click()
    expect(ana(".popup:visible h2")).to_have_text("Are you sure?")
    ana.page.keyboard.press("Escape")
    ana.card("red-3").click()
    expect(ana(".popup:visible h2")).to_have_text("Play red 3?")
    ana.button("Play it").click()
    ana.sees_version(1)
    assert scene.moves(ana.path) == [{"seat": 1, "action": "play", "card": "red-3"}]


@pytest.mark.parametrize("touch", [False, True], ids=["mouse", "touch"])
def test_pressing_beside_a_choice_closes_it_and_plays_nothing(holding, scene, touch):
    ana = holding("blue-1 red-3 red-4 wild", device={"kind": Toucher, **PHONE} if touch else None)
    ana.press(ana.card("wild"))
    beside = ana.card("red-3").bounding_box()
    choice = ana(".popup:visible").bounding_box()
    x, y = beside["x"] + 20, beside["y"] + beside["height"] - 5
    assert y > choice["y"] + choice["height"]
    (ana.page.touchscreen.tap if touch else ana.page.mouse.click)(x, y)
    expect(ana(".popup:visible")).to_have_count(0)
    ana.press(ana("#draw"))
    ana.sees_version(1)
    assert [move["action"] for move in scene.moves(ana.path)] == ["draw"]


@pytest.mark.sample
def test_a_card_that_cannot_be_played_says_why(holding):
    ana = holding("blue-1 blue-9 red-3")
    ana.card("blue-1").click()
    expect(ana(".popup:visible")).to_contain_text("matches neither the colour nor the number")
    ana.card("red-3").click()
    ana.sees_version(1)
    ana.card("blue-1").click()
    expect(ana(".popup:visible")).to_have_text("It is not your turn.")


@pytest.mark.sample
def test_uno_called_with_the_card_cannot_be_caught(holding, visit):
    ana = holding("blue-1 red-3")
    rui = visit("Rui").go(ana.path)
    expect(ana("#uno")).not_to_be_checked()
    ana("#uno-call").click()
    ana.card("red-3").click()
    expect(rui("#seat-1 .tag")).to_have_text("UNO!")
    ana.sees_version(1)
    assert rui(".catch").count() == ana("#late-uno").count() == 0


@pytest.mark.parametrize(("quicker", "button", "held"), [("Ana", "#late-uno", 1), ("Rui", "#catch-1", 3)])
def test_a_forgotten_uno_is_called_late_or_caught(holding, visit, quicker, button, held):
    ana = holding("blue-1 red-3")
    rui = visit("Rui").go(ana.path)
    ana.card("red-3").click()
    expect(ana("#late-uno")).to_have_text("UNO!")
    expect(rui("#catch-1")).to_have_text("Contra UNO! Ana")
    {"Ana": ana, "Rui": rui}[quicker](button).click()
    for player in (ana, rui):
        player.sees_version(2)
        assert player(".shout").count() == 0
    assert len(cards(ana)) == held


def test_a_double_click_plays_once_though_another_card_takes_the_place(holding, scene):
    ana = holding("red-reverse red-skip wild wild4 red-1")
    box = ana.card("red-skip").bounding_box()
    ana.page.mouse.move(box["x"] + box["width"] - 12, box["y"] + 30)
    for clicks in (1, 2):
        ana.settles()
        ana.page.mouse.down(click_count=clicks)
        ana.page.mouse.up(click_count=clicks)
        ana.sees_version(1)
    assert ana("#hand [name=move]:hover").count() == 1
    ana("#draw").click()
    ana.sees_version(2)
    assert [move.get("card") for move in scene.moves(ana.path)] == ["red-skip", None]


def test_a_second_card_is_not_sent_while_the_first_is_on_its_way(holding):
    ana, sent = holding("blue-1 red-3 red-4"), []
    ana.page.route("**/move/", lambda route: sent.append(route))
    ana.card("red-3").click()
    ana.card("red-4").click()
    ana.until(lambda: sent)[0].continue_()
    expect(ana("#top-card")).to_have_accessible_name("Top card: red 3")
    assert len(sent) == 1


@pytest.mark.sample
def test_a_stale_move_says_so_and_shows_the_table_as_it_is(holding, scene):
    ana = holding("blue-1 red-3 red-skip")
    ana.excuse("status of 409")
    ana("#table").evaluate("table => table.dataset.turn = table.querySelector('[name=version]').value = 7")
    ana.card("red-3").click()
    expect(ana("#alerts")).to_contain_text("The table changed before your move arrived")
    ana.card("red-3").click()
    ana.sees_version(1)
    expect(ana("#alerts")).to_be_empty()


@pytest.mark.sample
def test_resigning_asks_first(holding):
    ana = holding("blue-1 red-3")
    ana("#resign").click()
    expect(ana.button("Keep playing")).to_be_focused()
    ana.button("Yes, resign").click()
    expect(ana("#status")).to_have_text("Rui won.")


def test_space_opens_a_choice_and_escape_returns_to_its_card(holding, scene):
    ana = holding("blue-1 red-3 wild")
    ana.card("wild").press("Space")
    expect(ana.button("Blue")).to_be_focused()
    ana.page.keyboard.press("Escape")
    expect(ana.card("wild")).to_be_focused()
    expect(ana(".popup:visible")).to_have_count(0)
    assert "#" not in ana.page.url
    assert scene.moves(ana.path) == []
