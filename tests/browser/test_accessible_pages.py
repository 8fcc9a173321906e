"""Every page but the table, on a phone: see audit.py."""

from tests.support.remote import PASSWORD

from .audit import Audit
from .players import PHONE
from .stage import QUICK_GAME

LONG = "Wm" * 12


def test_a_visitors_pages(visit, scene):
    scene.finished(LONG, "Rui", seed=QUICK_GAME, public=True, rated=True)
    scene.dealt(LONG, "Rui", public=True)
    table = scene.waiting(LONG, "Rui", public=True)
    audit = Audit(visit(**PHONE))
    host = visit(LONG).go(table)
    invitation = host("#link").input_value()
    audit.open("/", "/play/family/", "/rules/", "/lobby/", "/leaderboard/", f"/players/{LONG}/", table, invitation)
    audit.choice(audit.player.button("Menu"))
    host.follow(host("#cancel"))
    audit.open(table, invitation)
    audit.verdict()


def test_the_pages_on_the_way_in(visit, scene):
    links = scene.links("Ana", scene.dealt("Ana", "Rui"))
    audit = Audit(visitor := visit(**PHONE))
    audit.open("/accounts/login/", "/accounts/signup/")
    visitor.sign_up("Ana")
    assert visitor(".wrong").count()
    audit.look("refused")
    audit.open("/accounts/password/reset/", "/accounts/password/reset/done/", "/accounts/password/reset/key/done/")
    audit.open("/accounts/password/reset/key/1-spent/", "/accounts/inactive/")
    audit.open(links["confirm"], links["unsubscribe"])
    visitor.go(links["reset"])("[name=password1]").fill(PASSWORD)
    audit.look()
    audit.verdict()


def test_a_members_pages(visit, scene):
    scene.finished("Ana", LONG, seed=QUICK_GAME, public=True, rated=True)
    talk = scene.dealt("Ana", LONG)
    scene.say(talk, LONG, "w" * 200)
    scene.dealt(LONG, "Ana", "Rui", "Bia")
    scene.waiting("Ana")
    invited = scene.waiting(LONG, invitees=["Ana"])
    scene.block("Ana", "Zed")
    scene.send_away("Ana")
    audit = Audit(ana := visit("Ana", **PHONE))
    audit.open("/games/", "/games/new/", f"{invited}invitation/", f"/players/{LONG}/", "/settings/")
    audit.open("/settings/name/", "/settings/mail/", f"{talk}log/")
    audit.choice(ana.button("Menu"))
    audit.open(ana.go(talk).link("Report this message").get_attribute("href"), "/records/upload/", "/settings/delete/")
    audit.open("/accounts/email/", "/accounts/password/change/", "/accounts/logout/")
    scene.prefer("Bia", password="!")
    audit.player = visit("Bia", **PHONE)
    audit.open("/accounts/password/set/")
    audit.player = visit("Eva", **PHONE)
    audit.open("/games/")
    audit.verdict()


def test_the_error_pages(visit, scene):
    audit = Audit(visitor := visit(**PHONE))
    visitor.excuse("status of 404")
    audit.open("/nowhere/", status=404)
    # A healthy site shows these to nobody, so they are drawn for the test.
    for template in ("400", "403", "429", "500", "account/signup_closed"):
        html = scene.rendered(f"{template}.html")
        visitor.page.route(
            f"**/{template}", lambda route, _, html=html: route.fulfill(body=html, content_type="text/html")
        )
        audit.open(f"/{template}")
    audit.verdict()


def test_the_mail(visit, scene, site):
    hand = "blue-1 green-skip red-7 yellow-draw2 yellow-5 wild wild4"
    scene.arranged({"Mara": hand, LONG: "red-1"})
    scene.waiting(LONG, invitees=["Nina"])
    visit().go("/accounts/signup/").sign_up("Olga")
    audit = Audit(visit(**PHONE))
    for name, subject in (("mara", "Your turn"), ("nina", "invite"), ("olga", "Confirm")):
        audit.player.page.set_content(site.mail(f"{name}@example.org", subject).get_body("html").get_content())
        audit.look(subject)
    audit.verdict()
