"""The replay viewer."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.players import PHONE, Toucher, middle
from tests.browser.reading import SMALL_PHONE, with_large_font
from tests.browser.stage import QUICK_GAME


@pytest.fixture
def replay(scene):
    return scene.finished("Ana", "Rui", seed=QUICK_GAME) + "replay/"


@pytest.fixture
def ana(visit, replay):
    return visit("Ana").go(replay)


def is_at(player, step):
    expect(player("#position")).to_have_text(f"Move {step} of 14")
    expect(player("#slider")).to_have_value(str(step))
    expect(player("#moves [aria-current] b")).to_have_text(str(step))
    expect(player.page).to_have_url(re.compile(f"/replay/{step}/"))


def test_buttons_slider_keys_and_the_move_list_all_step(ana):
    cursor = ana("#cursor").get_attribute("transform")
    ana("#last").click()
    is_at(ana, 14)
    assert ana("#cursor").get_attribute("transform") != cursor
    ana("#previous").click()
    is_at(ana, 13)
    for key in ("ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowRight"):
        ana.page.keyboard.press(key)
    is_at(ana, 11)
    ana("#slider").fill("6")
    is_at(ana, 6)
    ana("#slider").press("ArrowRight")
    is_at(ana, 7)
    ana("#move-list summary").click()
    ana("#moves a").filter(has_text="Wild").click()
    is_at(ana, 2)
    opinion = "Another move: the strong bot would draw. It keeps a black card for later."
    expect(ana("#announcer")).to_have_text(f"Ana played Wild and chose blue. {opinion}")
    ana.page.reload()
    is_at(ana, 2)
    ana("#first").click()
    ana.page.keyboard.press("ArrowLeft")
    is_at(ana, 0)


def test_autoplay_keeps_its_speed_pauses_and_stops_at_the_end(visit, replay):
    ana = visit("Ana")
    ana.page.clock.install(time=0)
    ana.go(replay).page.clock.pause_at(3600)
    ana("#autoplay").click()
    ana.page.clock.run_for(2 * 1200)
    is_at(ana, 2)
    ana("#autoplay").click()
    ana.page.clock.run_for(10_000)
    is_at(ana, 2)
    ana("#speed").select_option(label="4×")
    ana("#autoplay").click()
    ana.page.clock.run_for(2 * 1200)
    is_at(ana, 10)
    expect(ana("#autoplay")).to_have_attribute("aria-pressed", "true")
    ana.page.clock.run_for(10_000)
    is_at(ana, 14)
    expect(ana("#autoplay")).to_have_attribute("aria-pressed", "false")


@pytest.mark.sample
def test_one_seats_view_hides_the_other_hand_and_keeps_the_step(ana):
    ana("#slider").fill("4")
    is_at(ana, 4)
    expect(ana("#hands h2")).to_have_text(["Rui", "Ana"])
    with ana.page.expect_navigation():
        ana("#seat").select_option(label="As Ana saw them")
    ana("#next").click()
    is_at(ana, 5)
    expect(ana("#hands h2")).to_have_text(["Ana"])
    expect(ana("#latest")).to_have_text("Rui drew 1 card.")


def test_the_keyboard_keeps_its_place_while_it_goes_through_the_seats(ana):
    ana("#seat").focus()
    for name in ("Rui", "Ana"):
        with ana.page.expect_navigation():
            ana.page.keyboard.press("ArrowDown")
        expect(ana("#hands h2")).to_have_text([name])
        expect(ana("#seat")).to_be_focused()


@pytest.mark.sample
def test_a_replay_is_shared_by_link_until_that_is_undone(ana, visit, replay):
    stranger = visit()
    assert stranger.go(replay).path == "/accounts/login/"
    ana("#share-fold summary").click()
    ana.follow(ana.button("Share by link"))
    stranger.go(ana("#link").input_value())("#next").click()
    is_at(stranger, 1)
    ana.follow(ana.button("Stop sharing"))
    stranger("#next").click()
    expect(stranger("h1")).to_have_text("Log in")
    expect(stranger(".note.info")).to_contain_text("no longer shared")


def drag(player, target, across, down):
    """Slide a real finger from the middle of the target."""
    x, y = middle(target)
    touch = player.context.new_cdp_session(player.page)
    for part in range(11):
        point = {"x": x + across * part / 10, "y": y + down * part / 10}
        touch.send("Input.dispatchTouchEvent", {"type": "touchMove" if part else "touchStart", "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize("control", ["#slider", "#chance-chart"])
def test_a_finger_that_scrolls_keeps_the_step_and_one_that_slides_or_taps_changes_it(visit, replay, control):
    ana = visit("Ana", **PHONE)
    asked = []
    ana.page.on("request", lambda request: "listed=" in request.url and asked.append(request.url))
    ana.go(f"{replay}2/")
    drag(ana, ana(control), 8, -90)
    ana.page.wait_for_function("scrollY > 0")
    is_at(ana, 2)
    assert asked == []
    drag(ana.go(f"{replay}2/"), ana(control), 170, 6)
    is_at(ana, 14)
    ana.go(f"{replay}2/")(control).tap()
    is_at(ana, 7)


def test_the_board_stays_on_a_low_screen_and_every_hand_can_be_reached(visit, scene):
    ana = visit("Ana", **SMALL_PHONE).go(scene.finished("Ana", "Rui", "Bia", "Eva", "Leo", "Gil", "Ivo") + "replay/")
    for width, height in ((360, 520), (568, 320), (1000, 600), (1280, 720)):
        ana.page.set_viewport_size({"width": width, "height": height})
        for target in (ana("#hands p").last, ana("#try-out")):
            target.evaluate("element => element.scrollIntoView({ block: 'end' })")
            assert target.evaluate("(one, [x, y]) => one.contains(document.elementFromPoint(x, y))", middle(target))
            for part in ("#top-card", "#next"):
                expect(ana(part)).to_be_in_viewport(ratio=0.99)


def test_fast_stepping_stays_within_safaris_limit_and_a_new_language_keeps_the_step(visit, replay):
    ana = visit("Ana")
    ana.page.clock.install(time=0)
    ana.go(replay).page.clock.pause_at(3600)
    ana.page.evaluate("""() => {
      const replace = history.replaceState.bind(history);
      window.changes = 0;
      history.replaceState = (...parts) => { changes++; replace(...parts); };
    }""")
    for step in [*range(1, 15), *range(13, 3, -1)]:
        ana("#slider").fill(str(step))
        expect(ana("#position")).to_have_text(f"Move {step} of 14")
    assert ana.page.evaluate("changes") == 20
    ana.page.clock.run_for(500)
    is_at(ana, 4)
    ana.follow(ana.button("Español"))
    expect(ana("#position")).to_have_text("Jugada 4 de 14")


def test_back_and_play_on_again_opens_a_new_try_out(ana):
    once = ana("#try [name=once]").input_value()
    ana.page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")
    assert ana("#try [name=once]").input_value() != once
    ana.follow(ana("#try-out"))
    first = ana.path
    ana.page.go_back()
    ana.follow(ana("#try-out"))
    assert ana.path != first


def test_from_the_endings_turning_point_to_a_finished_try_out(visit, replay, scene):
    ana = visit("Ana", kind=Toucher, **PHONE).go(replay.removesuffix("replay/"))
    told = ana("#turning-point span").inner_text()
    ana.follow(ana("#turning-point a"))
    ana.press(ana("#turning-fold summary"))
    point = ana("#turning-points li").first
    expect(point.locator("[aria-current] span")).to_contain_text(told)
    step = int(point.locator("a").get_attribute("data-go"))
    ana("#try-seat").select_option("0")
    chances, form = ana("#chances-now").inner_text(), ana("#try").evaluate("form => form.offsetTop")
    ana.press(ana("#previous"))
    is_at(ana, step - 1)
    assert ana("#chances-now").inner_text() != chances
    assert (ana("#try").evaluate("form => form.offsetTop"), ana("#try-seat").input_value()) == (form, "0")
    ana.press(ana("#chance-chart"))
    is_at(ana, 7)

    another_move = ana("#turning-points button").first
    tried_from = int(another_move.get_attribute("value"))
    ana.follow(another_move)
    assert ana.version == tried_from
    ana.settles()
    ana.press(ana("#ask-hint"))
    expect(ana("#hint")).to_contain_text(re.compile("^(Play|Draw|Take|Pass|First|Catch)"))
    expect(ana("#hint")).to_be_in_viewport()
    while True:
        expect(ana("#table[data-my-turn], #table[data-status=finished]")).to_be_attached()
        if ana("#ending").count():
            break
        ana.take_turn()
    expect(ana("#hint")).to_have_count(0)
    ana.follow(ana("#replay"))
    ana.press(ana("#shuffle summary"))
    expect(ana("#shuffle .success")).to_be_visible()
    assert "match their logs" in scene.verify_games()
    ana.follow(ana("#original"))
    assert ana.path == f"{replay}{tried_from}/"


def test_with_large_text_the_step_buttons_stay_still_beside_the_top_card(visit, replay):
    ana = with_large_font(visit("Ana", Toucher, **SMALL_PHONE)).go(f"{replay}8/")
    place = ana("#next").bounding_box()
    for step in range(9, 15):
        ana.page.touchscreen.tap(*middle(ana("#next")))
        is_at(ana, step)
        assert ana("#next").bounding_box() == pytest.approx(place, abs=1)
        expect(ana("#top-card")).to_be_in_viewport(ratio=1)
