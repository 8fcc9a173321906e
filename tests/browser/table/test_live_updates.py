"""What a page does when somebody else acts."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.players import PHONE

HANDS = {"Rui": "red-1 red-2 red-draw2 green-9", "Ana": "blue-1 red-3 wild"}
COUNT_ANIMATIONS = """window.animated = [];
const animate = Element.prototype.animate;
Element.prototype.animate = function (...how) {
  animated.push(this.id || this.closest("li")?.id || this.textContent || "card");
  return animate.apply(this, how);
};"""


@pytest.mark.sample
def test_typed_text_and_its_caret_survive_a_move_and_a_message(visit, scene, rui):
    ana = visit("Ana").watch(game := scene.arranged(HANDS))
    ana("#text").press_sequentially("good ame")
    for _ in "ame":
        ana.page.keyboard.press("ArrowLeft")
    rui.play(game, "red-1")
    rui.do(game, "chat", text="Your go")
    ana.sees_version(1)
    expect(ana("#messages")).to_contain_text("Your go")
    ana.page.keyboard.type("g")
    expect(ana("#text")).to_have_value("good game")


def test_what_is_typed_while_a_message_is_on_its_way_is_all_that_stays(visit, scene):
    ana, sent = visit("Ana").watch(scene.arranged(HANDS)), []
    ana.page.route("**/chat/", lambda route: sent.append(route))
    ana("#text").press_sequentially("hello\nagain")
    ana.until(lambda: sent)[0].continue_()
    expect(ana("#messages .said")).to_have_text(["hello"])
    expect(ana("#text")).to_have_value("again")


def test_focus_and_an_open_fold_stay_when_the_hand_grows(visit, scene, rui):
    ana = visit("Ana", **PHONE).watch(game := scene.arranged(HANDS, options={"stacking": "off"}))
    ana("#recap summary").click()
    ana.card("wild").focus()
    rui.play(game, "red-draw2")
    expect(ana("#hand li")).to_have_count(5)
    expect(ana.card("wild")).to_be_focused()
    expect(ana("#recap")).to_have_attribute("open", "")


def test_an_open_choice_and_a_ticked_uno_survive_a_move_and_still_play(visit, scene, rui):
    game = scene.arranged({"Ana": "blue-1 wild", "Rui": "red-1"}, {"exposed": [0]})
    ana = visit("Ana").watch(game)
    ana("#uno").check()
    ana.card("wild").click()
    ana.page.keyboard.press("Tab")
    rui.move(game, "uno")
    ana.sees_version(1)
    expect(ana.button("Green")).to_be_focused()
    ana.page.keyboard.press("Enter")
    expect(ana("#latest")).to_have_text("You played Wild and chose green. You called UNO!")
    expect(ana("#status")).to_be_focused()


def test_moves_and_messages_are_announced(visit, scene, rui):
    ana = visit("Ana").watch(game := scene.arranged(HANDS))
    expect(ana("[aria-live=polite]")).to_be_empty()
    announcer = ana("[aria-live=polite] p").last
    rui.play(game, "red-1")
    expect(announcer).to_have_text("Rui played red 1. Your turn Play a card, or draw.")
    ana.card("red-3").click()
    expect(announcer).to_have_text("You played red 3. Waiting for Rui")
    rui.do(game, "chat", text="Nice")
    expect(announcer).to_have_text("Rui Nice")


@pytest.mark.parametrize(
    ("motion", "moved"),
    [("no-preference", ["top-card", "+2", "held-yellow-1-1", "held-yellow-2-1", "card"]), ("reduce", [])],
)
def test_what_moved_is_animated_unless_motion_is_reduced(visit, scene, rui, motion, moved):
    ana = visit("Ana", reduced_motion=motion)
    ana.page.add_init_script(COUNT_ANIMATIONS)
    ana.watch(game := scene.arranged(HANDS, options={"stacking": "off"}))
    rui.play(game, "red-draw2")
    ana.sees_version(1)
    rui.move(game, "draw")
    ana.sees_version(2)
    assert ana.page.evaluate("animated") == moved
    expect(ana(".effect")).to_have_count(0)


@pytest.mark.sample
def test_the_waiting_room_fills_and_becomes_the_table(visit, scene, rui):
    ana = visit("Ana").watch(game := scene.waiting("Ana", size=3, public=True))
    ana("#inviting summary").click()
    ana("#username").fill("Bi")
    rui.do(game, "sit")
    expect(ana(".chairs .name")).to_have_text(["Ana", "Rui"])
    expect(ana(".chairs .online")).to_have_count(2)
    expect(ana("#username")).to_have_value("Bi")
    ana("#adding-a-bot summary").click()
    ana("#add-bot button").first.click()
    expect(ana("#hand li")).to_have_count(7)
    expect(ana("#invite")).to_have_count(0)
    expect(ana.page).to_have_title(re.compile("Rui and "))


def test_somebody_whose_seat_is_taken_away_does_not_stay_at_the_table(visit, scene):
    game = scene.waiting("Rui", "Ana")
    ana = visit("Ana").watch(game)
    rui = visit("Rui").go(game)
    rui.button("Remove Ana").click()
    rui.button("Remove").click()
    expect(ana("h1")).to_have_text("The host removed you from this table.")


def test_leaving_a_table_leads_to_my_games_however_slow_the_answer(visit, scene):
    ana, sent = visit("Ana"), []
    with ana.page.expect_websocket() as socket:
        ana.watch(scene.waiting("Rui", "Ana"))
    ana.page.route("**/leave/", lambda route: sent.append(route))
    ana("#leave").click(no_wait_after=True)
    [leave] = ana.until(lambda: sent)
    answer = leave.fetch(max_redirects=0)
    ana.until(socket.value.is_closed)
    leave.fulfill(response=answer)
    expect(ana("h1")).to_have_text("My games")


@pytest.mark.sample
def test_my_games_follows_turns_invitations_and_chat(visit, scene, rui):
    game = scene.arranged(HANDS)
    ana = visit("Ana").watch("/games/")
    ana("#waiting a.game").focus()
    rui.play(game, "red-1")
    expect(ana("#my-turn a.game")).to_be_focused()
    rui.do(game, "chat", text="Hurry")
    expect(ana("#my-turn .unread")).to_be_visible()
    rui.start_game(seats=2, invite="Ana")
    ana.follow(ana("#invitations").get_by_role("button", name="Accept"))
    expect(ana("#hand li")).to_have_count(7)


@pytest.mark.sample
def test_a_spectator_follows_the_game_and_sees_no_hand(visit, scene, rui):
    watcher = visit().watch(game := scene.arranged(HANDS, public=True))
    rui.play(game, "red-1")
    expect(watcher("#latest")).to_have_text("Rui played red 1.")
    assert watcher("[data-card]").count() == 0


def test_the_same_reaction_twice_is_meant(visit, scene):
    ana = visit("Ana").watch(scene.dealt("Ana", "Rui"))
    for count in (1, 2):
        with ana.page.expect_response("**/chat/"):
            ana("#react button").first.press("Enter")
        expect(ana("#messages li")).to_have_count(count)
