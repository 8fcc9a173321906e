"""A tablet that is handed on, and the pages of a person's own."""

from django.contrib.auth.hashers import PBKDF2PasswordHasher
from playwright.sync_api import expect

from tests.browser.audit import Audit
from tests.browser.players import Toucher
from tests.browser.reading import SMALL_PHONE
from tests.support.scenes import PASSWORD


def test_a_hand_is_gone_from_every_tab_and_from_back_until_its_player_taps(visit, scene):
    for name in ("Ana", "Rui"):  # a scene's own passwords have a hash that the site does not read
        scene.prefer(name, password=PBKDF2PasswordHasher().encode(PASSWORD, "salt" * 6))
    # Back leads to a table that no tab has open, since fetching it again would replace it in the cache.
    game, elsewhere = scene.dealt("Ana", "Rui"), scene.dealt("Ana", "Bia")
    tablet = visit("Ana", kind=Toucher, **SMALL_PHONE).watch(game)
    tablet.excuse("WebSocket")
    audit, other = Audit(tablet), tablet.context.new_page()
    other.goto(elsewhere)
    # A tab that sleeps hears nothing from the site.
    asleep = tablet.context.new_page()
    asleep.route_web_socket("**/ws/**", lambda socket: None)
    asleep.route(f"**{elsewhere}", lambda route: route.fallback() if route.request.is_navigation_request() else None)
    asleep.goto(elsewhere)

    tablet.go(f"/switch/?next={game}")
    tablet.follow(tablet("#somebody-else"))
    expect(other.locator("#sharers")).to_be_visible()
    asleep.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(asleep.locator("#sharers")).to_be_visible()
    tablet.page.go_back()
    tablet.page.go_back()
    assert (tablet.path, tablet("#hand").count()) == ("/accounts/login/", 0)

    audit.look()
    tablet("[name=login]").fill("Rui")
    tablet("[name=password]").fill(PASSWORD)
    tablet.follow(tablet.button("Log in"))
    expect(tablet("#table")).to_have_attribute("data-seat", "0")
    audit.open(f"/switch/?next={game}")
    tablet.follow(tablet(".on-turn"))
    audit.look()
    tablet("[name=password]").fill(PASSWORD)
    tablet.follow(tablet.button("Open my hand"))
    expect(tablet("#table")).to_have_attribute("data-seat", "1")
    audit.verdict()


def test_the_browsers_time_zone_is_one_tap_away(visit):
    ana = visit("Ana", timezone_id="Asia/Kolkata").go("/settings/display/")
    expect(ana("[name=time_zone]")).to_be_hidden()
    ana.follow(ana("#use-zone"))
    expect(ana("#display small")).to_have_text("Kolkata")
    expect(ana.go("/settings/display/")("#use-zone")).to_have_count(0)
